// A bundle of its own, so that no other command pays for parsing the code of atomic writes.
export { setUp } from "../host/hook/setup";
export { applyRewrite } from "../host/rewrite";
