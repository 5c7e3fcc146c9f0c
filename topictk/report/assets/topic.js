// One topic: its words, its typical documents, its neighbours, and its groups and trend.

const RANKINGS = {
  weight: ["Weight", "The words that the topic uses most."],
  relevance: ["Relevance", "Words that are common here and rarer elsewhere (λ = 0.6)."],
  frex: ["FREX", "Words that are frequent here and nearly exclusive to it."],
};

let ranking = "weight";

function showTopic({ model, k, topic }) {
  topic ??= 0;
  const fit = model.fits[k];
  const entry = fit[topic];
  const ks = Object.keys(model.fits).map((each) => [
    each,
    Number(each) === model.k ? `${each} (chosen)` : each,
  ]);
  setOptions($("#topic-k"), ks, k);
  setOptions($("#topic-select"), topicOptions(fit), topic);
  showTopicList(model, k, topic);

  const words = entry.rankings?.[ranking].map((i) => entry.terms[i]) ?? entry.words;
  const side = [wordsPanel(entry, topic), neighboursPanel(model, k, entry)];
  fill(
    $("#topic"),
    h("h2", { class: "topic-title" }, badge(topic), h("span", { dir: "auto" }, topicTitle(entry))),
    topicFacts(model, entry),
    h("div", { class: "topic-columns" }, h("div", null, side), typicalPanel(model, k, topic, new Set(words))),
    k === model.k && estimatePanels(model, topic),
    h("p", { class: "hint" }, nextStep(model, k, topic)),
  );
}

function showTopicList(model, k, current) {
  const list = $("#topic-list");
  const items = model.fits[k].map((entry, topic) => {
    const link = topicLink(model, k, topic, {
      "aria-current": topic === current,
      "data-focus": `topic${topic}`,
    });
    link.append(h("small", null, percent(entry.share)));
    return h("li", null, link);
  });
  const scrolled = list.scrollTop;
  fill(list, items);
  const top = items[current].offsetTop;
  const visible = top >= scrolled && top + items[current].offsetHeight <= scrolled + list.clientHeight;
  list.scrollTop = visible ? scrolled : top - list.clientHeight / 2;
}

function topicFacts(model, entry) {
  const facts = [
    [`share of the ${data.listings[0].noun}s`, percent(entry.share)],
    [`coherence (${model.coherence})`, entry.coherence],
    ["have this topic", entry.recurs === undefined ? undefined : `${entry.recurs} of ${model.replicates}`],
  ].filter(([, value]) => value !== undefined);
  const items = facts.map(([meaning, value]) => h("div", null, h("dt", null, meaning), h("dd", null, value)));
  return h("dl", { class: "facts small" }, items);
}

function wordsPanel(entry, topic) {
  const heading = h("h3", null, data.isTable ? "What sets it apart" : "Words");
  if (!entry.rankings) return [heading, h("p", { dir: "auto" }, entry.words.join(", "))];
  const heaviest = Math.max(...entry.weights);
  const weight = (value) => (data.isTable ? value.toFixed(2) : `${(100 * value).toFixed(2)}%`);
  const rows = entry.rankings[ranking].map((i) =>
    h(
      "li",
      null,
      h("bdi", null, entry.terms[i]),
      bar(topic, entry.weights[i] / heaviest),
      h("small", null, weight(entry.weights[i])),
    ),
  );
  const hint = data.isTable ? "Standard deviations from the mean of all rows." : RANKINGS[ranking][1];
  return [
    heading,
    !data.isTable && rankingButtons(),
    h("ol", { class: "words" }, rows),
    h("p", { class: "hint" }, hint),
  ];
}

function rankingButtons() {
  const buttons = Object.entries(RANKINGS).map(([name, [label]]) => {
    const onclick = () => {
      ranking = name;
      show();
    };
    return h(
      "button",
      { type: "button", "aria-pressed": name === ranking, "data-focus": name, onclick },
      label,
    );
  });
  return h("div", { class: "segments", role: "group", "aria-label": "Rank words by" }, buttons);
}

function neighboursPanel(model, k, entry) {
  if (!entry.neighbours?.length) return null;
  const items = entry.neighbours.map(([other, similarity]) =>
    h("li", null, topicLink(model, k, other), h("small", null, similarity.toFixed(2))),
  );
  const hint = h("p", { class: "hint" }, "By the cosine between their weights.");
  return [h("h3", null, "Nearest topics"), h("ol", { class: "neighbours" }, items), hint];
}

function typicalPanel(model, k, topic, words) {
  const { noun } = data.listings[0];
  const { typical } = model.fits[k][topic];
  const heading = h("h3", null, `Most typical ${noun}s`);
  if (!typical) {
    const hint = `The page has room for typical ${noun}s only at a few values of k, the shortlist first.`;
    return h("div", null, heading, h("p", { class: "hint" }, hint));
  }
  const marked = (part) =>
    typeof part === "string" ? part : words.has(part[1]) ? h("mark", null, part[0]) : part[0];
  const items = typical.map(({ id, details, share, parts }) =>
    h(
      "li",
      null,
      documentHeading(id, details, share !== undefined && `${Math.round(100 * share)}% this topic`),
      parts && h("p", { class: "text", dir: "auto" }, parts.map(marked)),
    ),
  );
  const href = address({ page: "documents", model: model.name, topic, show: "rows" });
  const more = k === model.k && h("p", null, h("a", { href }, `Browse this topic's ${noun}s`));
  return h("div", null, heading, h("ol", { class: "documents" }, items), more);
}

function estimatePanels(model, topic) {
  const figures = Object.entries(model.figures).filter(([name]) => /^(trends|groups-)/.test(name));
  const panels = figures.map(([, figure]) => {
    const rows = figureRows(figure).filter((row) => row.topic === topic);
    return rows.length > 0 && h("div", null, h("h3", null, figure.title), plot(figure, rows));
  });
  const hint = h("p", { class: "hint" }, "With 95% intervals, which are conditional on this fit.");
  return panels.some(Boolean) && [h("div", { class: "panels", style: "--least: 340px" }, panels), hint];
}

function nextStep(model, k, topic) {
  if (k !== model.k)
    return [`The chosen k is ${model.k}. To keep ${k}, run `, command("choose", model, k), "."];
  return [
    "To name this topic in every table and chart, run ",
    command("name", model, topic, '"A name"'),
    ".",
  ];
}

$("#topic-k")?.addEventListener("change", (event) => adjust({ k: event.target.value, topic: null }));
$("#topic-select")?.addEventListener("change", (event) => adjust({ topic: event.target.value }));
