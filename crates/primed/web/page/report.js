// The page that `--html` writes. It has no engine, only the data of one run.

/** @import { Model, Outcome } from "./protocol.js" */

import { mount } from "./app.js";
import { Workbench } from "./workbench.js";

/** @type {{model: Model, outcome: Outcome}} */
const { model, outcome } = JSON.parse(document.getElementById("data")?.textContent ?? "");
const bench = new Workbench(null);
bench.set({ model, result: { outcome, revision: model.revision, seconds: null } });
mount(bench);
bench.openCounterexample();
