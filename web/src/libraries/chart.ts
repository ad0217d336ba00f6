import * as library from "chart.js";

const { Chart, registerables } = library;
const style = getComputedStyle(document.documentElement);
Chart.register(...registerables);
Chart.defaults.color = style.getPropertyValue("--muted");
Chart.defaults.borderColor = style.getPropertyValue("--border");
Chart.defaults.font.family = style.getPropertyValue("--font");

// As in its own script-tag build, the class also carries the module's other exports.
for (const [name, value] of Object.entries(library)) if (!(name in Chart)) Object.assign(Chart, { [name]: value });
Object.assign(window, { Chart });
