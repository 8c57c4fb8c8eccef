// The field over the graph that finds an entity, drawn or not.

import { nameField } from "./completion.js";
import { byId, fill } from "./dom.js";
import { emit, on } from "./state.js";

on("owner", () => fill(byId("find"), nameField("Find an entity", (name) => emit("entity", name))));
