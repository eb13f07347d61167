# shellcheck shell=bash
# Timing commands, and printing the figures. A figure is a line of ROW, COLUMN and VALUE, parted by tabs.

last_core=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)

figure() {
    printf '%s\t%s\t%s\n' "$@"
}

# pinned COUNT COMMAND...: `rounds` on one core
pinned() {
    taskset -c "$last_core" rounds "$@"
}

# ratios ROW COLUMN... < the lines of `rounds`: the first command's seconds, and the others' ratios to it
ratios() {
    local row=$1 ratio seconds
    read -r _ seconds _
    figure "$row" "$2" "$seconds"
    for column in "${@:3}"; do
        read -r ratio _
        figure "$row" "$column" "$ratio"
    done
}

# table TITLE [summary] < figures: figures of one cell become their geometric mean. The summary leaves out
# the first column, which holds seconds.
table() {
    awk -F '\t' -v title="$1" -v summary="${2-}" '
        function shown(row, column) {
            return (row, column) in count ? (count[row, column] > 1 ? sprintf("%.3f", mean(row, column)) \
                : last[row, column] ~ /\.[0-9][0-9][0-9][0-9]/ ? sprintf("%.3f", last[row, column]) : last[row, column]) : ""
        }
        function mean(row, column) { return exp(logs[row, column] / count[row, column]) }
        function note(row, column, value) {
            if (!(row in row_seen)) rows[row_seen[row] = ++height] = row
            if (!(column in column_seen)) columns[column_seen[column] = ++width] = column
            count[row, column]++
            last[row, column] = value
            if (value + 0 > 0) logs[row, column] += log(value)
        }
        function summarize(column, height,    r, worst) {
            for (r = 1; r <= height; r++) {
                if (!((rows[r], column) in count)) continue
                note("geometric mean", column, sprintf("%.4f", mean(rows[r], column)))
                if (mean(rows[r], column) > worst) worst = mean(rows[r], column)
            }
            note("worst", column, sprintf("%.4f", worst))
        }
        { note($1, $2, $3) }
        END {
            measured = height
            for (c = 2; summary && measured && c <= width; c++) summarize(columns[c], measured)
            printf "\n### %s\n\n| |", title
            for (c = 1; c <= width; c++) printf " %s |", columns[c]
            printf "\n|---|"
            for (c = 1; c <= width; c++) printf "--:|"
            for (r = 1; r <= height; r++) {
                printf "\n| %s |", rows[r]
                for (c = 1; c <= width; c++) printf " %s |", shown(rows[r], columns[c])
            }
            print ""
        }'
}
