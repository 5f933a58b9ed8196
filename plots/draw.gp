# Draws the plot as SVG, PDF and PNG (300 dots an inch), with type of the same size in each.
font = sprintf("%s,%g", font_name, font_size)
zoom = 300 / 72.0
set terminal svg size width, height dynamic noenhanced font font background "white"
set output stem.".svg"
replot
set terminal pdfcairo size width / 72.0, height / 72.0 noenhanced font font fontscale 0.75
set output stem.".pdf"
replot
set terminal pngcairo size width * zoom, height * zoom noenhanced font font fontscale 0.75 * zoom \
    linewidth zoom pointscale zoom
set output stem.".png"
replot
unset output
