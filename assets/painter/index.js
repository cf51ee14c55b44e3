// The painter. It draws what Python hands it, and knows no physics and no controls.

export { Sky } from "./sky.js";
