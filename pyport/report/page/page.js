"use strict";
// Users' text only ever goes into the page as text nodes.

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function link(id, text) {
  return Object.assign(element("a", "", text), { href: `#${id}` });
}

// The keyboard must be able to reach what scrolls.
const scroller = text => Object.assign(element("pre", "", text), { tabIndex: 0 });
const paneOf = line => line.closest(".pane");
const placeOf = line => `${line.closest("[role=group]").ariaLabel}:${line.firstChild.textContent}`;

class Programs {
  constructor(section) {
    this.section = section;
    this.first = document.getElementById(section.dataset.first);
    this.firstInR = document.getElementById(section.dataset.firstInR);
    this.panes = [...section.querySelectorAll(".pane")];
    this.statements = JSON.parse(section.querySelector("script").textContent);
    this.lines = new Map(this.panes.map(pane => [pane, [...pane.querySelectorAll(".line")]]));
    this.positions = new Map();
    section.addEventListener("click", event => this.onClick(event));
    for (const pane of this.panes) pane.addEventListener("keydown", event => this.onKey(event, pane));
    if (this.first) this.choose(this.first, true);
  }

  onClick({ target }) {
    const line = target.closest(".line");
    if (line) this.choose(line);
    if (target.dataset.go === "first") this.choose(this.first);
    if (target.dataset.go === "next") this.choose(this.nextDifference(this.panes[1], 1));
  }

  onKey(event, pane) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const lines = this.lines.get(pane), at = lines.indexOf(this.positions.get(pane));
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, Home: -Infinity, End: Infinity };
    if (event.key in steps) {
      this.choose(lines[Math.min(Math.max(at + steps[event.key], 0), lines.length - 1)]);
    } else if (event.key === "n" || event.key === "p") {
      this.choose(this.nextDifference(pane, event.key === "n" ? 1 : -1));
    } else if (event.key === "Enter") {
      this.choose(lines[Math.max(at, 0)]);
    } else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      const other = this.panes[Number(event.key === "ArrowRight")];
      other.focus();
      this.choose(this.positions.get(other));
    } else {
      return;
    }
    event.preventDefault();
  }

  // The first line of the next statement that differs or follows, going round at the end.
  nextDifference(pane, direction) {
    const lines = this.lines.get(pane), at = lines.indexOf(this.positions.get(pane));
    const round = [...lines.slice(at + 1), ...lines.slice(0, Math.max(at, 0))];
    if (direction < 0) round.reverse();
    return round.find(line => line.dataset.of === line.id && line.matches(".differs, .follows"));
  }

  // As the page opens only the panes scroll, so that the verdict stays in view.
  choose(line, isOpening = false) {
    if (!line) return;
    const statement = this.statements[line.dataset.of];
    const firsts = [this.first, this.firstInR].filter(Boolean);
    const isFirst = firsts.some(first => first === line || (statement && first.dataset.of === line.dataset.of));
    const counterpart = isFirst
      ? firsts.find(first => paneOf(first) !== paneOf(line))
      : document.getElementById(statement?.values.find(value => value.at)?.at);
    this.chosen?.removeAttribute("aria-selected");
    this.counterpart?.classList.remove("counterpart");
    [this.chosen, this.counterpart] = [line, counterpart];
    line.ariaSelected = "true";
    counterpart?.classList.add("counterpart");
    for (const shown of [line, counterpart].filter(Boolean)) this.reveal(shown);
    this.section.querySelector(".chosen").replaceChildren(...this.describe(line, statement));
    if (!isOpening) line.scrollIntoView({ block: "nearest" });
  }

  reveal(line) {
    const pane = paneOf(line);
    this.positions.set(pane, line);
    pane.setAttribute("aria-activedescendant", line.id);
    const scroll = () => {
      const top = line.getBoundingClientRect().top - pane.getBoundingClientRect().top;
      if (top < 30 || top + line.offsetHeight > pane.clientHeight) pane.scrollTop += top - pane.clientHeight / 2;
    };
    scroll();
    // Lines far from view have a guessed height until they have been drawn.
    requestAnimationFrame(() => requestAnimationFrame(() => this.positions.get(pane) === line && scroll()));
  }

  describe(line, statement) {
    if (!statement) {
      let why = "There is nothing to check on this line.";
      if (line.matches(".unchecked")) why = "Unchecked: it gave no value to compare, or it never ran.";
      if (line.matches(".unreached")) why = "Unreached: it ran on none of the data sets.";
      return [element("h4", "", placeOf(line)), element("p", "quiet", why)];
    }
    const more = statement.count - statement.values.length;
    const parts = statement.values.flatMap(value => this.describeValue(line, value));
    return more > 0 ? [...parts, element("p", "quiet", `And ${more} more values, none of them worse.`)] : parts;
  }

  describeValue(line, { name, mark, note, value, other, at, row }) {
    const counterpart = document.getElementById(at);
    const [own, far] = paneOf(line) === this.panes[0] ? ["R", "Python"] : ["Python", "R"];
    const side = (label, text) => element("div", "", element("span", "quiet", ...label), text && scroller(text));
    const sides = [
      side([`${own}, ${placeOf(line)}`], value),
      side(counterpart ? [`${far}, `, link(at, placeOf(counterpart))] : [other ? far : `No line of ${far}`], other),
    ];
    return [
      element("h4", "", element("span", `badge ${mark}`, mark), " ", element("code", "", name)),
      element("div", "sides", ...(own === "R" ? sides : sides.reverse())),
      element("p", "", note, row !== undefined && " ", row !== undefined && link(`${this.section.dataset.pair}-d${row}`, "See the difference.")),
    ];
  }
}

function filterRows(input) {
  const section = input.closest(".results"), wanted = input.value.trim().toLowerCase();
  let count = 0;
  for (const body of section.querySelectorAll("tbody")) {
    const before = count;
    for (const row of body.rows) {
      row.hidden = ![...row.cells].some(cell => cell.textContent.toLowerCase().includes(wanted));
      count += !row.hidden;
    }
    body.closest(".lazy")?.toggleAttribute("hidden", count === before);
  }
  section.querySelector("output").value = wanted ? `${count} shown` : "";
}

const programs = new Map([...document.querySelectorAll(".programs")].map(section => [section, new Programs(section)]));

function goToLine(id) {
  const line = document.getElementById(id);
  if (!line?.matches(".line")) return;
  const section = line.closest(".programs");
  section.scrollIntoView();
  paneOf(line).focus({ preventScroll: true });
  programs.get(section).choose(line);
}

const departures = [];

document.addEventListener("click", event => {
  const target = event.target.closest("a[href^='#']");
  if (!target || !document.getElementById(target.hash.slice(1))?.matches(".line")) return;
  event.preventDefault();
  // An entry of its own, so that Back returns to where the link was.
  history.replaceState(departures.push({ link: target, top: scrollY }) - 1, "");
  history.pushState(null, "", target.hash);
  goToLine(target.hash.slice(1));
});
document.addEventListener("input", event => filterRows(event.target));
addEventListener("popstate", ({ state }) => {
  const departure = departures[state];
  if (!departure) return goToLine(location.hash.slice(1));
  // After the browser has done its own scrolling and focusing for the address.
  requestAnimationFrame(() => {
    departure.link.focus({ preventScroll: true });
    scrollTo(0, departure.top);
  });
});
goToLine(location.hash.slice(1));
