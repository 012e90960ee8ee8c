// The histogram of a series, and its heat map over ranks. Widths are percentages, so that the
// drawings fit any window and their text keeps its size.
"use strict";

{
  const { element, svg, units } = pps;
  const TOP = 22;
  const BASE = 132;
  // A single sample among millions still gets this many pixels.
  const LEAST_HEIGHT = 3;

  const percent = (fraction) => `${100 * fraction}%`;

  const label = (fraction, y, text, style) => {
    const anchor = fraction < 0.2 ? "start" : fraction > 0.8 ? "end" : "middle";
    return svg("text", { x: percent(fraction), y, "text-anchor": anchor, class: style }, text);
  };

  const figure = (style, title, caption, ...marks) =>
    element(
      "figure",
      { class: style },
      element("figcaption", {}, element("strong", {}, title), caption),
      svg("svg", { role: "img", "aria-label": title, height: BASE + 22 }, marks),
    );

  pps.histogram = ({ min, max }, counts, format, samples) => {
    const most = Math.max(...counts);
    const edge = (i) => format(min + ((max - min) * i) / counts.length);
    const bar = (count, i) => {
      const height = Math.max(LEAST_HEIGHT, ((BASE - TOP) * count) / most);
      const width = percent(0.9 / counts.length);
      return svg(
        "rect",
        { x: percent(i / counts.length), width, y: BASE - height, height },
        svg("title", {}, `${edge(i)} to ${edge(i + 1)}: ${units.whole(count)}`),
      );
    };
    const peak = counts.indexOf(most);
    const last = counts.at(-1);
    const lastStandsAlone = last < most / 4 && counts.at(-2) === 0;
    return figure(
      "histogram",
      "Histogram",
      ` ${samples} by value`,
      counts.map((count, i) => count > 0 && bar(count, i)),
      svg("line", { class: "axis", x2: "100%", y1: BASE, y2: BASE }),
      label((peak + 0.45) / counts.length, TOP - 6, units.whole(most)),
      lastStandsAlone && label(0.99, BASE - 8 - ((BASE - TOP) * last) / most, units.whole(last)),
      [0, 0.5, 1].map((at) => label(at, BASE + 17, edge(at * counts.length))),
    );
  };

  // From 0 to 1, and steadily darker or lighter, so that it needs no sense of hue.
  const heatColour = (level) => {
    const [from, to] = level < 0.5 ? ["low", "mid"] : ["mid", "high"];
    const mix = level < 0.5 ? 2 * level : 2 * level - 1;
    return `fill: color-mix(in oklab, var(--heat-${from}), var(--heat-${to}) ${percent(mix)})`;
  };

  // A column is a bin of ranks. It takes the colour of its largest sample, never of a mean, which
  // would hide one slow rank among a thousand.
  pps.heatMap = ({ min, median, max, rank }, heat, rankBins, format) => {
    const STRIP = 34;
    // Ordinary noise must not look hot.
    const hottest = Math.max(max, 2 * median);
    const peakStyle = max >= 1.5 * median ? "peak far" : "peak";
    const level = (value, top) => (top > min ? (value - min) / (top - min) : 0);
    const y = (value) => TOP + (BASE - STRIP - 10 - TOP) * (1 - level(value, max));
    const column = ([low, high, highRank], i) => {
      const [first, last] = rankBins[i];
      const ranks = first === last ? `Rank ${first}` : `Ranks ${first} to ${last}`;
      const range = `${format(low)} to ${format(high)} (rank ${highRank})`;
      const place = { x: percent(i / heat.length), width: percent(1 / heat.length) };
      const colour = heatColour(level(high, hottest));
      const height = y(low) - y(high) + LEAST_HEIGHT;
      return svg(
        "g",
        {},
        svg("title", {}, `${ranks}: ${low === high ? format(high) : range}`),
        svg("rect", { ...place, y: y(high), height, class: i === peak ? peakStyle : "range" }),
        svg("rect", { ...place, y: BASE - STRIP, height: STRIP, style: colour }),
      );
    };
    const peak = rankBins.findIndex(([, last]) => rank <= last);
    return figure(
      "heat-map",
      "Over ranks",
      element("span", { class: "legend" }, format(min), element("i"), format(hottest)),
      heat.map((bin, i) => bin && column(bin, i)),
      label((peak + 0.5) / heat.length, TOP - 6, `rank ${rank}: ${format(max)}`, peakStyle),
      label(0, BASE + 17, `rank ${rankBins[0][0]}`),
      label(1, BASE + 17, `rank ${rankBins.at(-1)[1]}`),
    );
  };
}
