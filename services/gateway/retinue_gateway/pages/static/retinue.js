import "./forms.js";
import "./upload.js";
import "./controls.js";
import "./live.js";
