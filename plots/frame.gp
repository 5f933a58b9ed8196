# Places the plot, the heading and the axes' labels, from `left`, `right` and `plot_height`.
bottom = key_height + em * (xlabel eq "" ? 1.8 : 3.4)
height = top + plot_height + bottom
X(points) = points / (1.0 * width)
Y(points) = points / (1.0 * height)
set lmargin at screen X(left)
set rmargin at screen X(width - right)
set bmargin at screen Y(bottom)
set tmargin at screen Y(height - top)
do for [i = 1:|heading|] {
    set label heading[i] at screen X(0.4 * em), screen Y(height - em * (1.3 * i - 0.35)) \
        font font_name.(i <= bold_lines ? " Bold" : "") textcolor rgb (i <= bold_lines ? "black" : "#444444")
}
set label xlabel at screen X((left + width - right) / 2), screen Y(key_height + 0.9 * em) center
set label ylabel at screen X(0.9 * em), screen Y(bottom + plot_height / 2) center rotate by 90
