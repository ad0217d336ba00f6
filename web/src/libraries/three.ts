import * as core from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

Object.assign(window, { THREE: { ...core, OrbitControls } });
