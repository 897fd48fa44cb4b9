document.getElementById("theme").addEventListener("click", () => {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
});

const filters = document.querySelectorAll("nav button");

function showOnly(rule) {
  for (const filter of filters) filter.setAttribute("aria-pressed", filter.dataset.rule === rule);
  for (const session of document.querySelectorAll(".session")) {
    const cards = [...session.querySelectorAll("article")];
    for (const card of cards) card.hidden = rule !== "" && card.dataset.rule !== rule;
    session.hidden = rule !== "" && cards.every((card) => card.hidden);
  }
  for (const pin of document.querySelectorAll(".pin")) {
    pin.hidden = document.getElementById(pin.getAttribute("href").slice(1)).hidden;
  }
}

for (const filter of filters) filter.addEventListener("click", () => showOnly(filter.dataset.rule));
