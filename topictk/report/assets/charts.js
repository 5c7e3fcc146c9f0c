// Draws the figures that Python defined. Each is drawn when it scrolls into view, and again if its width changes.

const plots = new Map();

const sight = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => paint(entry.target)),
  { rootMargin: "300px" },
);

function figureRows(figure) {
  figure.rows ??= figure.runs.flatMap(([shared, keys, rows]) =>
    rows.map((values) => ({ ...shared, ...Object.fromEntries(keys.map((key, i) => [key, values[i]])) })),
  );
  return figure.rows;
}

/** One plot of these rows. `onClick` is given the row under the pointer. */
function plot(figure, rows, options = {}) {
  const element = h("div", { class: "plot", role: "img", "aria-label": options.label ?? figure.title });
  element.style.minHeight = `${options.square ? 280 : figure.height + 30}px`;
  plots.set(element, { figure, rows, ...options });
  sight.observe(element);
  return element;
}

/** A whole figure: one plot, or a grid of them that wraps to fit the window. */
function figureElement(figure, { onClick, heading }) {
  const rows = figureRows(figure);
  if (!figure.panels) return plot(figure, rows, { onClick });
  const ranks = [...new Set(rows.map((row) => row.rank))];
  const panels = ranks.map((rank) => {
    const own = rows.filter((row) => row.rank === rank);
    const label = `${figure.title}: ${own[0].panel}`;
    const note = own[0].note && h("p", { class: "hint" }, own[0].note);
    return h(
      "div",
      null,
      h("header", null, h("h3", null, heading(own[0])), note),
      plot(figure, own, { onClick, label }),
    );
  });
  const least = figure.narrowest || figure.width + 70;
  return h("div", { class: "panels", style: `--least: ${least}px` }, panels);
}

async function paint(element) {
  const state = plots.get(element);
  const width = state && element.clientWidth;
  if (!width || width === state.width) return;
  state.width = width;
  const { figure, onClick } = state;
  const spec = {
    ...data.drawings[figure.drawing],
    datasets: { rows: structuredClone(state.rows) },
    width: figure.fixed ? figure.width : Math.max(width, figure.narrowest),
    height: state.square ? width : figure.height,
    autosize: { type: figure.fixed ? "pad" : "fit-x", contains: "padding" },
    config: { ...data.theme, aria: false },
  };
  const target = h("div");
  const drawn = await vegaEmbed(target, spec, { actions: false, renderer: state.square ? "canvas" : "svg" });
  if (state.width !== width) return drawn.finalize();
  state.drawn?.finalize();
  state.drawn = drawn;
  element.replaceChildren(target);
  element.style.minHeight = "";
  if (element.scrollWidth > width) element.tabIndex = 0;
  if (!onClick) return;
  drawn.view.addEventListener("click", (_, item) => item?.tooltip && onClick(item.datum));
  drawn.view.addEventListener("pointermove", (_, item) => element.classList.toggle("hot", !!item?.tooltip));
}

/** Give a plot new rows. */
function repaint(element, rows) {
  Object.assign(plots.get(element), { rows, width: 0 });
  paint(element);
}

/** Free the plots that have left the page, and have the rest checked for a change of width. */
function tendPlots() {
  $("#vg-tooltip-element")?.classList.remove("visible");
  for (const [element, state] of plots) {
    sight.unobserve(element);
    if (element.isConnected) sight.observe(element);
    else {
      state.drawn?.finalize();
      plots.delete(element);
    }
  }
}

addEventListener("beforeprint", () => plots.forEach((_, element) => paint(element)));
