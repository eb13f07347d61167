#!/usr/bin/env bash
# The HTML report: its links, its bounds, users' text and templates, and its behaviour in a browser.
source "$(dirname "$0")/../harness/e2e.sh"

links_lead_somewhere() {
    local link
    grep -ohE ' (href|src|srcset)="[^"#][^"]*"' "$1"/*.html | cut -d'"' -f2 | sort -u > links
    contains links "loop-"
    while read -r link; do
        [[ -f $1/${link%#*} ]] || fail "$link leads nowhere"
        [[ $link != *#* ]] || contains "$1/${link%#*}" "id=\"${link#*#}\""
    done < links
}

test_pages_need_nothing_but_their_folder() {
    profile --functions gcc -O3 blocks.c
    links_lead_somewhere pa-results
    same "$(grep -lE '<[^>]* (style|on[a-z]+)=|<style|<script>|"data:' pa-results/*.html || true)" "" "inline style or script"
    pa-report inspect probed > summary
    links_lead_somewhere pa-inspect
}

test_users_text_stays_text() {
    local name='<b>"é"&#%?.c' long
    long=$(printf 'n%.0s' {1..3000})
    {
        printf 'volatile int v;\r\nvoid %s(void) {\r\n' "$long"
        printf '  for (int i = 0; i < 30000000; i++) v++; /* caf\xe9 \033[31m </td><img src=x> */\r\n'
        printf '}\r\nint main(void) { %s(); }\r\n' "$long"
    } > "$name"
    RUN="PA_TEST='<i>x' ./probed" profile gcc -O2 "$name"
    cat pa-results/*.html > pages
    contains pages "café"
    contains pages "&lt;/td&gt;&lt;img src=x&gt;"
    contains pages "&lt;i&gt;x"
    lacks pages "<img src=x"
    lacks pages '<b>"'
    lacks pages "<i>"
    lacks pa-results/listing.txt $'\033'
    holds "$(wc -L < pa-results/listing.txt) < 500" "the longest line"
    links_lead_somewhere pa-results
}

test_no_page_passes_five_megabytes() {
    awk 'BEGIN {
        for (i = 0; i < 390; i++) wide = wide "&"
        print "volatile int v;\nint main(void) {\nfor (int i = 0; i < 1000; i++) {"
        for (i = 0; i < 5000; i++) print "/*" wide "*/"
        print "v++; }\nfor (int i = 0; i < 1000; i++) v--;\n}"
    }' > wide.c
    profile gcc -O2 wide.c
    same "$(find pa-results -name '*.html' -size +5000000c)" ""
    contains pa-results/file-1.html "This page is full"
    contains pa-results/listing.txt "v--;"
}

test_templates_can_be_overridden() {
    profile gcc -O2 callers.c
    mkdir 'own #1'
    echo 'h1 { color: teal; }' > 'own #1/custom.css'
    cat > 'own #1/page.xsl' << 'END'
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template name="footer"><footer>Our own footer</footer></xsl:template>
</xsl:stylesheet>
END
    pa-report --templates 'own #1' > summary
    contains pa-results/index.html "Our own footer"
    contains pa-results/index.html "Hottest loops"
    contains pa-results/custom.css teal

    sed -i "s|<footer>|&<xsl:document href='$PWD/written'>x</xsl:document>|" 'own #1/page.xsl'
    exits 2 pa-report --templates 'own #1'
    [[ ! -e written ]] || fail "a template wrote a file"
    echo '<xsl:stylesheet' > 'own #1/page.xsl'
    exits 2 pa-report --templates 'own #1'
    contains stderr "own #1/page.xsl"
    exits 2 pa-report --templates absent
    contains stderr absent
    contains pa-results/index.html "Our own footer"
}

test_in_a_browser() {
    command -v chromium > /dev/null || skip "no chromium"
    profile gcc -O3 blocks.c
    cp "$SOURCE_DIR/tests/e2e/pages.js" .
    local policy="default-src 'none'; img-src 'self'; style-src 'self';" as_root=()
    sed "s|<head>|&<meta http-equiv=\"Content-Security-Policy\" content=\"$policy\">|" pa-results/index.html > pa-results/jenkins.html
    echo "<!DOCTYPE html><body data-pages='$(cd pa-results && echo ./*.html)'><script src=pages.js></script>" > driver.html
    ((EUID)) || as_root=(--no-sandbox)
    timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync "${as_root[@]}" --user-data-dir="$PWD/browser" \
        --allow-file-access-from-files --virtual-time-budget=60000 --dump-dom "file://$PWD/driver.html" > dom 2> log
    lacks dom "FAILED"
    contains dom "all checks ran"
}

run_cases "$@"
