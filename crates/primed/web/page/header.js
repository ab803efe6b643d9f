// The bar at the top: the model's name, the views, and Check.

/** @import { Workbench } from "./workbench.js" */

import { fill, html, icon, iconButton, onChange, sentence } from "./dom.js";
import { keyHelp } from "./keys.js";

/**
 * @param {Workbench} bench
 * @param {Node[]} tools
 */
export function header(bench, tools) {
  const name = html("h1");
  const trouble = html("p", { class: "trouble", role: "alert" });
  const controls = html("div", "controls");
  const help = keyHelp(bench);
  const element = html(
    "header",
    {},
    html("span", "brand", "primed", html("b", {}, "′")),
    name,
    tools,
    trouble,
    iconButton("keys", "Keys", { popovertarget: help.id }),
    iconButton("theme", "Switch between light and dark", { click: switchTheme }),
    controls,
    help,
  );
  const draw = onChange(
    () => [bench.model?.name, bench.trouble, bench.view, !bench.run],
    () => {
      document.title = `${bench.model?.name ?? "Loading"} · primed`;
      name.textContent = bench.model?.name ?? "";
      trouble.textContent = sentence(bench.trouble);
      if (bench.backend) fill(controls, views(bench), checkButton(bench));
    },
  );
  return { element, draw };
}

/** @param {Workbench} bench */
function views(bench) {
  /** @type {(view: Workbench["view"], label: string) => HTMLElement} */
  const button = (view, label) =>
    html("button", { "aria-pressed": bench.view === view, "data-focus": view, click: () => bench.show(view) }, label);
  return html("div", "segments", button("source", "Source"), button("graph", "Graph"));
}

/** @param {Workbench} bench */
function checkButton(bench) {
  const click = () => (bench.run ? bench.run.stop.abort() : bench.check());
  const content = bench.run ? [icon("stop"), "Stop"] : [icon("play"), "Check"];
  return html("button", { class: bench.run ? "primary stop" : "primary", "data-focus": "check", click }, content);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}
