import * as d3 from "d3";

Object.assign(window, { d3 });
