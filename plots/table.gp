# A table as a figure, for slides. It is as wide as its cells need, and the best ones are bold.
# Columns: entry, row, column (0 for a footnote), best, name. The cells' texts are name[].
#   gnuplot -e "data='FILE.csv'" table.gp
here = ARG0; while (here ne "" && here[strlen(here):] ne "/") { here = here[:strlen(here) - 1] }
load here."style.gp"
if (!exists("key_columns")) { key_columns = 1 }
array row[|name|]; array place[|name|]; array bold[|name|]
stats [*:*][*:*] data using (i = int($1), row[i] = $2, place[i] = int($3), bold[i] = int($4), $3):2 nooutput
array edge[int(STATS_max_x) + 1]
do for [c = 1:|edge|] { edge[c] = 0 }
rows = 0
do for [i = 1:|name|] {
    if (place[i]) {
        edge[place[i] + 1] = max(edge[place[i] + 1], text_width(name[i]) * (bold[i] || row[i] == 1 ? 1.1 : 1) + 0.9 * em)
        rows = max(rows, row[i])
    }
}
do for [c = 2:|edge|] { edge[c] = edge[c] + edge[c - 1] }
width = max(width, edge[|edge|] + 0.8 * em)
left = 0.4 * em; right = 0.4 * em; plot_height = 1.6 * em * STATS_max_y; key_height = -1.6 * em
load here."frame.gp"
set xrange [0:edge[|edge|]]
set yrange [STATS_max_y + 0.5:0.5]
unset tics; unset border
do for [i = 1:|name|] {
    face = font_name.(bold[i] || row[i] == 1 ? " Bold" : "")
    if (place[i] == 0) { set label name[i] at 0, row[i] font sprintf(",%g", 0.8 * em) }
    if (place[i] > 0 && place[i] <= key_columns) { set label name[i] at edge[place[i]] + 0.2 * em, row[i] font face }
    if (place[i] > key_columns) {
        set label name[i] at edge[place[i] + 1] - 0.2 * em, row[i] right font face textcolor rgb (bold[i] ? 0x0072B2 : 0)
    }
}
do for [rule in sprintf("0 1 %d", rows)] {
    set arrow from graph 0, first rule + 0.5 to graph 1, first rule + 0.5 nohead linewidth (rule == 1 ? 0.5 : 1)
}
plot data using (0):2 with dots linecolor rgb "white"
load here."draw.gp"
