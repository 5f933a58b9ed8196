# A row for each entry, with a box for each span of time. An entry in style 0 has none, and heads the rows below it.
# Columns: entry, start, end, kind, spans, label, name; in seconds. Kinds index part[], and labels span_name[].
#   gnuplot -e "data='FILE.csv'" timeline.gp
here = ARG0; while (here ne "" && here[strlen(here):] ne "/") { here = here[:strlen(here) - 1] }
load here."style.gp"
if (!exists("part")) {
    array part[11] = ["running", "set-up", "call", "CUDA call", "parallel region", "waiting", "communication", \
                      "device fill or copy", "upload", "download", "kernel"]
}
array shade[11] = [0xCCCCCC, 0x222222, 0x888888, 0xDDCCEE, 0x009E73, 0xCC3311, 0xEECC66, 0xCC79A7, 0x88BBE0, 0xE69F00, 0x225599]
array used[11] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
stats [*:*][*:*] data using (used[int($4)] = 1, $3) nooutput
thinnest = STATS_max / 700 # so that the shortest span still shows
least_tipped = max(thinnest, STATS_max * STATS_records / 1e5) # among many spans, only the long ones get tips
array key[int(sum [p = 1:11] used[p])]; array key_shade[|key|]
i = 0
do for [p = 1:11] { if (used[p]) { i = i + 1; key[i] = part[p]; key_shade[i] = shade[p] } }
key_sample = 1.3 * em
load here."legend.gp"
right = 1.5 * em
if (xlabel eq "") { xlabel = "time" }
array head[|name|]
do for [i = 1:|name|] { head[i] = style[i] ? "" : name[i]; name[i] = style[i] ? name[i] : "" }
load here."rows.gp"
do for [i = 1:|name|] { set label head[i] at screen X(0.4 * em), first i + 0.1 font font_name." Bold" front }
do for [i = 1:|key|] {
    set label "" at screen X(key_x(i) + 0.5 * em), screen Y(key_y(i)) point pointtype 5 pointsize 1.3 * dot linecolor rgb key_shade[i]
    set label key[i] at screen X(key_x(i) + key_sample), screen Y(key_y(i))
}
key_of(q) = sum [p = 1:q] used[p]
# A hair of room after each span parts it from the next.
finish(start, end) = max(end - 0.5 * thinnest, start + thinnest)
what(q) = exists("span_name") ? span_name[int($6)].($5 > 1 ? sprintf(" and %d more", $5 - 1) : "") : part[q]
span_tip(q) = $4 == q && $3 - $2 > least_tipped ? tip(key_of(q), what(q).field("start", in_unit($2, "s")). \
                                                      field("length", in_unit($3 - $2, "s"))) : ""
array kinds[|key|]
do for [p = 1:11] { if (used[p]) { kinds[key_of(p)] = p } }
plot for [k = 1:|key|] data using ($4 == kinds[k] ? $2 : NaN):1:2:(finish($2, $3)):($1 - half):($1 + half) \
         with boxxyerror fillstyle solid noborder linecolor rgb key_shade[k] title series(k) at end, \
     data using (($2 + $3) / 2):1:(span_tip(int($4))) with labels
load here."draw.gp"
