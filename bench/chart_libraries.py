"""ECharts against Chart.js: the bytes and the first draw of one line chart, in Chromium.

python -m bench chart_libraries
"""

import statistics
import subprocess

from playwright.sync_api import sync_playwright

from tests.browser import launch
from tests.renderers.samples import ROOT

POINTS = "const points = Array.from({length: 365}, (_, x) => [x, Math.sin(x / 20)]);"
ECHARTS = """
import {init, use} from "echarts/core";
import {LineChart} from "echarts/charts";
import {GridComponent} from "echarts/components";
import {SVGRenderer} from "echarts/renderers";
use([LineChart, GridComponent, SVGRenderer]);
init(document.querySelector("div"), null, {renderer: "svg"})
  .setOption({animation: false, xAxis: {}, yAxis: {}, series: {type: "line", showSymbol: false, data: points}});"""
CHART_JS = """
import {Chart, LinearScale, LineController, LineElement, PointElement} from "chart.js";
Chart.register(LinearScale, LineController, LineElement, PointElement);
new Chart(document.querySelector("canvas"), {type: "line", data: {datasets: [{data: points, pointRadius: 0}]},
  options: {animation: false, responsive: false, scales: {x: {type: "linear"}}}});"""
PAGE = '<div style="width:700px;height:300px"></div><canvas width="700" height="300"></canvas>'
TIMED = "code => { const start = performance.now(); (0, eval)(code); return performance.now() - start }"


def bundled(source: str) -> str:
    command = [ROOT / "web/node_modules/.bin/esbuild", "--bundle", "--minify", "--target=es2022"]
    return subprocess.check_output(command, input=POINTS + source, cwd=ROOT / "web", text=True)


def main() -> None:
    codes = [bundled(ECHARTS), bundled(CHART_JS)]
    spans: list[list[float]] = [[], []]
    with sync_playwright() as playwright, launch(playwright) as browser:
        for _ in range(5):
            for code, found in zip(codes, spans, strict=True):
                with browser.new_page() as page:
                    page.set_content(PAGE)
                    found.append(page.evaluate(TIMED, code))
    sizes, times = [len(code) / 1000 for code in codes], list(map(statistics.median, spans))
    for measure, (ours, theirs), unit in (("Size", sizes, "KB"), ("First draw", times, "ms")):
        print(f"{measure}: {ours:,.0f} against {theirs:,.0f} {unit} = {ours / theirs:.1f}")
