// A chart of a figure at the points of a scaling study, against its ideal.
"use strict";

{
  const { element, svg } = pps;
  const [WIDTH, HEIGHT] = [360, 240];
  const [LEFT, RIGHT, TOP, BOTTOM] = [58, WIDTH - 22, 12, HEIGHT - 40];
  const LETTER_WIDTH = 7;

  // Logarithmic where it can be, as series mostly double.
  const horizontal = (values) => {
    const place = values[0] > 0 ? Math.log : (value) => value;
    const [from, to] = [place(values[0]), place(values.at(-1))];
    return (value) => LEFT + 8 + ((place(value) - from) / (to - from || 1)) * (RIGHT - LEFT - 8);
  };

  // Round steps from 0 that cover the values.
  const evenTicks = (values) => {
    const most = Math.max(0, ...values) || 1;
    const power = 10 ** Math.floor(Math.log10(most / 5));
    const step = power * [1, 2, 2.5, 5, 10].find((factor) => most / (power * factor) <= 5.001);
    return Array.from({ length: Math.ceil(most / step - 0.001) + 1 }, (_, at) => at * step);
  };

  // Powers of two that cover the values, which are positive.
  const doublingTicks = (values) => {
    const from = Math.floor(Math.log2(Math.min(1, ...values)));
    const span = Math.ceil(Math.log2(Math.max(2, ...values))) - from;
    const step = Math.ceil(span / 5);
    return Array.from({ length: Math.ceil(span / step) + 1 }, (_, at) => 2 ** (from + at * step));
  };

  const vertical = (ticks, place) => {
    const [from, to] = [place(ticks[0]), place(ticks.at(-1))];
    return (value) => BOTTOM - ((place(value) - from) / (to - from)) * (BOTTOM - TOP);
  };

  // The line breaks where a value is missing.
  const line = (kind, at, values, x, y) => {
    const step = (value, i) =>
      Number.isFinite(value)
        ? `${Number.isFinite(values[i - 1]) ? "L" : "M"}${x(at[i])} ${y(value)}`
        : "";
    return svg("path", { class: kind, d: values.map(step).join("") });
  };

  // Leaves out the labels that would touch.
  const pointLabels = (at, x) => {
    let free = 0;
    return at.map((value) => {
      const half = (LETTER_WIDTH * (String(value).length + 1)) / 2;
      if (x(value) - half < free) return null;
      free = x(value) + half;
      return svg("text", { x: x(value), y: BOTTOM + 17, "text-anchor": "middle" }, value);
    });
  };

  const gridLine = (height, label) => [
    svg("path", { class: "grid", d: `M${LEFT} ${height}H${RIGHT}` }),
    svg("text", { x: LEFT - 6, y: height + 4, "text-anchor": "end" }, label),
  ];

  // `at` ascends; `measured`, `ideal` and `ranges` ([least, most] or null) run parallel to it.
  pps.curve = ({ title, parameter, at, measured, ideal, ranges = [], format, doubling }) => {
    const known = [...measured, ...ideal, ...ranges.flat()].filter(Number.isFinite);
    const logarithmic = doubling && known.every((value) => value > 0);
    const ticks = logarithmic ? doublingTicks(known) : evenTicks(known);
    const [x, y] = [horizontal(at), vertical(ticks, logarithmic ? Math.log : (value) => value)];
    const told = (value, i) => `${format(value)} at ${parameter} = ${at[i]}`;
    const label = `${title}: ${measured.map(told).join(", ")}`;
    const dot = (value, i) =>
      value !== null &&
      svg("circle", { cx: x(at[i]), cy: y(value), r: 3.5 }, svg("title", {}, told(value, i)));
    const whisker = (range, i) =>
      range &&
      svg("path", {
        class: "spread",
        d: `M${x(at[i]) - 4} ${y(range[0])}h8m-4 0V${y(range[1])}m-4 0h8`,
      });
    return element(
      "figure",
      { class: "curve" },
      element("figcaption", {}, title),
      svg(
        "svg",
        { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
        ticks.map((tick) => gridLine(y(tick), format(tick).replace(/\.0+\b/, ""))),
        pointLabels(at, x),
        svg("text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 5, "text-anchor": "middle" },
          pps.shorten(parameter, 40)),
        line("ideal", at, ideal, x, y),
        line("measured", at, measured, x, y),
        ranges.map(whisker),
        measured.map(dot),
      ),
    );
  };
}
