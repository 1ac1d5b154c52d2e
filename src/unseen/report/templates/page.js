// The page reads without this script. It adds sorting, searching and the saving of figures.
const byText = new Intl.Collator(undefined, { numeric: true }).compare;
const PRINT_DPI = 300;
const POINTS_AN_INCH = 72;

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.ariaSort === "ascending" ? -1 : 1;
  for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const keyed = [...table.tBodies[0].rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    const value = Number(cell.dataset.value?.replace("inf", "Infinity"));
    return { row, text: cell.textContent.trim(), value };
  });
  // Rows with nothing in this column stay last.
  keyed.sort((a, b) => !a.text - !b.text || sign * (a.value - b.value || byText(a.text, b.text)));
  table.tBodies[0].append(...keyed.map(({ row }) => row));
}

// Neither case nor accents matter in a search.
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function filterBy(input) {
  const wanted = folded(input.value.trim());
  for (const row of document.getElementById(input.dataset.filters).tBodies[0].rows) {
    row.classList.toggle("unwanted", !folded(row.dataset.name).includes(wanted));
  }
}

function svgAddress(svg) {
  const text = new XMLSerializer().serializeToString(svg);
  return `data:image/svg+xml;charset=utf-8,${encodeURIComponent(text)}`;
}

async function pngAddress(svg) {
  const image = new Image();
  image.src = svgAddress(svg);
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = Math.round((svg.viewBox.baseVal.width * PRINT_DPI) / POINTS_AN_INCH);
  canvas.height = Math.round((svg.viewBox.baseVal.height * PRINT_DPI) / POINTS_AN_INCH);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL("image/png");
}

function offerToSave(figure) {
  const buttons = document.createElement("span");
  figure.querySelector("figcaption").append(buttons);
  for (const [format, address] of Object.entries({ svg: svgAddress, png: pngAddress })) {
    const button = document.createElement("button");
    button.className = "save";
    button.textContent = `Save ${format.toUpperCase()}`;
    button.onclick = async () => {
      const link = document.createElement("a");
      link.download = `${figure.dataset.file}.${format}`;
      link.href = await address(figure.querySelector("svg"));
      link.click();
    };
    buttons.append(" ", button);
  }
}

function reveal(hash) {
  const sample = document.getElementById(hash.slice(1));
  if (sample?.tagName !== "DETAILS") return;
  sample.open = true;
  sample.scrollIntoView();
}

for (const button of document.querySelectorAll(".sortable thead button")) {
  button.onclick = () => sortBy(button.parentElement);
}
for (const input of document.querySelectorAll("[data-filters]")) {
  input.hidden = false;
  input.oninput = () => filterBy(input);
}
document.querySelectorAll("figure").forEach(offerToSave);
document.onclick = (event) => reveal(event.target.hash ?? "");
reveal(location.hash);

// Not every browser lets a style sheet open these for print.
let closed = [];
window.onbeforeprint = () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  for (const details of closed) details.open = true;
};
window.onafterprint = () => closed.forEach((details) => (details.open = false));
