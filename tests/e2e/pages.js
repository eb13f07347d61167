// Opens the report's pages in frames and uses them. pages.sh reads the verdicts from this document.
"use strict";

function check(holds, what) {
  document.body.append(`${holds ? "ok" : "FAILED"}: ${what}\n`);
}

// A frame's color-scheme decides which scheme the page in it is told to prefer.
function load(name, width = 1200, colorScheme = "light") {
  const frame = Object.assign(document.createElement("iframe"), { src: `pa-results/${name}`, width, height: 800 });
  frame.style.colorScheme = colorScheme;
  document.body.append(frame);
  return new Promise((resolve) => frame.addEventListener("load", () => resolve(frame.contentDocument)));
}

const background = (page) => page.defaultView.getComputedStyle(page.body).backgroundColor;
const imagesLoaded = (page) => [...page.images].every((image) => image.naturalWidth > 0);

async function sortAndFilter() {
  const page = await load("loops.html");
  const rows = () => [...page.querySelector("table").tBodies[0].rows].filter((row) => !row.hidden);
  const button = [...page.querySelectorAll("th button")].find((each) => each.textContent === "self");
  const times = () => rows().map((row) => Number(row.cells[button.parentNode.cellIndex].dataset.value));
  button.focus();
  check(page.activeElement === button, "the keyboard reaches a heading");
  button.click();
  button.click();
  check(times().length > 2 && times().every((time, i, all) => i === 0 || all[i - 1] <= time), "a second click sorts upwards");
  const input = page.querySelector("input");
  input.value = rows()[0].querySelector("a").textContent;
  input.dispatchEvent(new Event("input"));
  check(rows().length === 1, "the filter leaves one row");
}

async function main() {
  await sortAndFilter();

  const jenkins = await load("jenkins.html");
  check(!jenkins.querySelector("th button"), "the policy keeps the script out");
  check(background(jenkins) === "rgb(255, 255, 255)" && imagesLoaded(jenkins), "style and charts load under the policy");
  check(jenkins.querySelector(".bar rect").getBoundingClientRect().width > 0, "bars are drawn under the policy");

  const labels = [...(await load("findings.html")).querySelectorAll(".finding dt")];
  const lines = (label) => { const range = label.ownerDocument.createRange(); range.selectNodeContents(label); return range.getClientRects().length; };
  check(labels.length > 0 && labels.every((label) => lines(label) === 1), "the labels of a finding do not wrap");

  const dark = await load("index.html", 1200, "dark");
  check(background(dark) === "rgb(17, 22, 30)", "the page turns dark");
  check(dark.querySelector(".chart img").currentSrc.endsWith("-dark.svg"), "the chart turns dark");

  for (const name of document.body.dataset.pages.split(" ")) {
    const page = await load(name, 360);
    check(page.compatMode === "CSS1Compat" && imagesLoaded(page), `${name} loads`);
    check(page.documentElement.scrollWidth <= 360, `${name} fits a narrow screen`);
  }
  document.body.append("all checks ran");
}

main().catch((error) => check(false, error));
