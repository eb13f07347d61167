# Gives samples to source loops. The files are the loops (FILE FIRST LAST SHARE METHOD), the output of
# `addr2line -a -i`, and a line of addresses for each sample. Loops with the same lines count as one.

function base(path) {
    sub(/.*\//, "", path)
    return path
}

function loop_at(place,    parts, loop, best) {
    split(place, parts, ":")
    for (loop in ours) {
        if (file[loop] == base(parts[1]) && first[loop] <= parts[2] + 0 && parts[2] + 0 <= last[loop] &&
            (best == "" || last[loop] - first[loop] < last[best] - first[best]))
            best = loop
    }
    return best
}

function loop_in(place) {
    if (!(place in known)) known[place] = loop_at(place)
    return known[place]
}

FILENAME == ARGV[1] {
    loop = base($1) ":" $2 "-" $3
    if (!(loop in ours)) method[loop] = $5
    file[loop] = base($1)
    first[loop] = $2
    last[loop] = $3
    ours[loop] += $4
}

FILENAME == ARGV[2] {
    if (sub(/^0x0*/, "")) {
        before = owner[address]
        address = $0
    } else if (owner[address] == "") {
        # Clang gives no line to code that it merged or moved. GCC leaves it that of the code before.
        owner[address] = $1 ~ /^[^?].*:0$/ ? before : loop_in($0)
    }
}

FILENAME == ARGV[3] {
    samples++
    for (i = 1; i < NF && owner[$i] == ""; i++) continue
    theirs[owner[$i]]++
}

END {
    for (loop in ours) {
        share = 100 * theirs[loop] / samples
        gap = ours[loop] - share
        printf "%.1f %s %.1f %.1f %s\n", gap < 0 ? -gap : gap, method[loop], ours[loop], share, loop
    }
}
