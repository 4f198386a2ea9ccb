/** An SVG of seconds against the number of retailers, both on log scales. */
export function plot(counts, series) {
  const x = (count) => (60 + 230 * Math.log10(count)).toFixed(1);
  const y = (seconds) => (240 - 100 * Math.log10(seconds)).toFixed(1);
  const text = (atX, atY, content, more = 'text-anchor="middle"') =>
    `<text x="${atX}" y="${atY}" ${more}>${content}</text>`;
  const curve = ({ name, colour, seconds }) => [
    `<polyline fill="none" stroke="${colour}" stroke-width="2.5" points="${counts.map((count, i) => `${x(count)},${y(seconds[i])}`).join(" ")}"/>`,
    ...counts.map((count, i) => `<circle cx="${x(count)}" cy="${y(seconds[i])}" r="4" fill="${colour}"/>`),
    text(530, y(seconds.at(-1)), `${name}: ${seconds.at(-1).toFixed(2)} s`, `fill="${colour}" dy="4"`),
  ];
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 730 310" font-family="sans-serif" font-size="13" fill="#333">',
    '<rect width="730" height="310" fill="#fff"/>',
    ...[1, 10, 100].flatMap((seconds) => [
      `<path d="M50 ${y(seconds)}H520" stroke="#ddd"/>`,
      text(44, y(seconds), `${seconds} s`, 'text-anchor="end" dy="4"'),
    ]),
    ...counts.map((count) => text(x(count), 272, count)),
    text(290, 298, "Retailers that take 1 s each"),
    ...series.flatMap(curve),
    "</svg>\n",
  ].join("\n");
}
