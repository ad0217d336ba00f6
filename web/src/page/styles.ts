import "../runtime/tokens.css";
import "./controls.css";
import "./layout.css";
import "./turn.css";
import "./print.css";
