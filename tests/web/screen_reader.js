/** Shows a widget, and gives back the text that is on the screen, with where it stands. It judges nothing. */
async ([payload, state]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const box = (element) => element.getBoundingClientRect().toJSON();
  const send = async (element, event) => {
    element.dispatchEvent(event);
    for (let turn = 0; turn < 4; turn++) await null;
  };
  const key = (chart, key) => send(chart, new KeyboardEvent("keydown", { key }));
  const tip = (chart) => {
    const tooltip = chart.querySelector(".tooltip");
    const lines = tooltip && all("p", tooltip).map((line) => all("span, b", line).map((part) => part.textContent));
    const x = chart.querySelector(".highlight line")?.getAttribute("x1");
    return tooltip && { title: tooltip.firstChild.textContent, lines, x: Number(x), box: box(tooltip) };
  };
  /** The words of an element that are spread over two lines. */
  const broken = (element) => {
    const node = element.firstChild;
    return [...node.data.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      return range.getClientRects().length > 1 || range.getBoundingClientRect().right > box(element.parentNode).right
        ? word
        : [];
    });
  };

  Touchable.show(payload, state);
  await frame();
  await frame();
  const panels = [];
  for (const chart of all(".chart")) {
    const [tips, texts] = [[], []];
    await key(chart, "Home");
    while (tips.length < 60 && JSON.stringify(tip(chart)) !== JSON.stringify(tips.at(-1))) {
      tips.push(tip(chart));
      await key(chart, "ArrowRight");
    }
    // The lines of one label share their place.
    const place = (text) => text.getAttribute("transform") ?? text;
    for (const lines of Map.groupBy(all("text", chart), place).values()) {
      const boxes = lines.map(box);
      const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((line) => line[side])));
      const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((line) => line[side])));
      await send(chart, new MouseEvent("mousemove", { clientX: (left + right) / 2, clientY: (top + bottom) / 2 }));
      texts.push({
        lines: lines.map((line) => line.textContent),
        box: { left, top, right, bottom },
        isBold: getComputedStyle(lines[0]).fontWeight > 500,
        under: tip(chart)?.title ?? null,
      });
    }
    await key(chart, "Escape");
    const marks = all("path, circle", chart).map((mark) => ({
      ...box(mark),
      fill: mark.getAttribute("fill") ?? "",
      isLine: mark.getAttribute("fill") === "none" && /series/.test(mark.getAttribute("stroke")),
      pieces: mark.getAttribute("d")?.match(/M/g)?.length,
    }));
    panels.push({ box: box(chart), tips, texts, marks, words: chart.parentNode.textContent });
  }
  const steps = [];
  for (const _ of all(".stepper").length ? all(".edge") : []) {
    await send(document.querySelector(".stepper .primary"), new MouseEvent("click"));
    await frame();
    steps.push(all(".edge.lit, .scroller").map(box));
  }
  const shown = (element) => ({ text: element.innerText, box: box(element) });
  return JSON.stringify({
    panels,
    steps,
    card: box(document.querySelector(".card")),
    broken: all(".control label, .figure, .results strong").flatMap(broken),
    figures: all(".figure").map(shown),
    heads: all(".compared [scope=col]").filter((head) => box(head).width > 1).map(shown),
    amounts: all(".compared strong").map((amount) => ({
      ...shown(amount),
      row: amount.closest("tr").firstChild.textContent,
      beside: amount.parentNode.innerText.replace(amount.innerText, "").trim(),
    })),
  });
};
