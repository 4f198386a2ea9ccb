import assert from "node:assert/strict";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";

/** The published schemas allow new fields. Tests close them, so that an undocumented field fails. */
function closed(schema) {
  if (Array.isArray(schema)) return schema.map(closed);
  if (schema === null || typeof schema !== "object") return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, closed(value)]));
  return copy.type === "object" && copy.properties && !copy.oneOf
    ? { ...copy, additionalProperties: false, patternProperties: { "^v$": true } }
    : copy;
}

export function validator(schema) {
  const validate = addFormats(new Ajv({ strict: false })).compile(closed(schema));
  return (value) => assert.ok(validate(value), `${JSON.stringify(value)}\n${JSON.stringify(validate.errors)}`);
}
