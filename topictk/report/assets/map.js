// The map of the documents and its key, which follow the filters and set them.

const LONGEST_KEY = 24;

const toggleTopic = (topic) => adjust({ topic: topic === route().topic ? null : topic, row: null });

function showKey(holder, fit, current) {
  const buttons = fit.map((entry, topic) => {
    const attributes = { type: "button", "aria-pressed": topic === current, "data-focus": `key${topic}` };
    return h(
      "button",
      { ...attributes, onclick: () => toggleTopic(topic) },
      badge(topic),
      entry.name || entry.words.slice(0, 2).join(", "),
    );
  });
  fill(holder, fit.length <= LONGEST_KEY && buttons);
}

function showMap(holder, model, found) {
  const [listing] = data.listings;
  listing.positions ??= new Map(listing.rows.map((row, i) => [row, i]));
  const kept = new Set(found);
  const few = found.length < 0.05 * listing.rows.length;
  const rows = figureRows(model.figures.map).map((dot) => {
    if (dot.part !== "dot") return dot;
    const i = listing.positions.get(dot.row);
    const tip = [listing.ids[i], data.texts?.[dot.row].slice(0, 140)].filter(Boolean).join(": ");
    return { ...dot, tip, faded: !kept.has(i), found: few && kept.has(i) };
  });
  if (holder.firstChild) return repaint(holder.firstChild, rows);
  const onClick = ({ row, topic }) => {
    if (row === undefined) return toggleTopic(topic);
    adjust({ row });
    $("#found").scrollIntoView({ block: "nearest" });
  };
  holder.append(plot(model.figures.map, rows, { square: true, onClick }));
}
