#!/usr/bin/env bash
# The test library itself: it reads reports rightly, and no kind of failure gets past it.
source "$(dirname "$0")/../harness/e2e.sh"

test_rows_are_found_by_mark() {
    mkdir pa-results
    printf 'id,file,first_line\r\n1,src/vector.c,%s\r\n2,other_vector.c,%s\r\n' \
        "$(line vector.c scale)" "$(line vector.c scale)" > pa-results/loops.csv
    printf 'loop_id,role,entries,trips\n1,body,2,12345678901234\n1,"a,b",3,\n2,body,9,9\n' > pa-results/parts.csv
    same "$(parts vector.c scale | counts)" "5 12345678901234"
    same "$(parts vector.c scale role=a,b | cells entries)" 3
    same "$(rows parts.csv | distinct role)" "a,b body"
}

test_every_kind_of_failure_fails() {
    cat > failing.sh << END
source "$SOURCE_DIR/tests/harness/e2e.sh"
test_command() { false; true; }
test_same() { same 1 2; }
test_near() { near 1.2 1 0.1; }
test_empty_figure() { near "" 0 1; }
test_inside_substitution() { same "\$(line vector.c absent)" ""; }
test_unknown_column() { same "\$(echo a,b | cells c)" ""; }
test_status() { exits 2 true; }
run_cases
END
    exits 1 env -C "$BUILD_DIR" bash "$PWD/failing.sh"
    same "$(grep -c '^not ok' stdout)" 7
}

run_cases "$@"
