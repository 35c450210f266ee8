"""The OpenAPI schema, with what all endpoints have in common."""

from typing import Any

ERROR = {
    "type": "object",
    "required": ["error"],
    "properties": {
        "error": {
            "type": "object",
            "required": ["code", "message"],
            "properties": {
                "code": {"type": "string", "description": "For programs.", "example": "invalid"},
                "message": {"type": "string", "description": "For people."},
                "current": {"type": "object", "description": "With 409 and 412: the thing as it now stands."},
            },
        }
    },
}
FAILURES = {
    "400": "The request is malformed, or the step cannot be taken.",
    "401": "The token is missing, unknown, expired or revoked.",
    "403": "The role or the token does not allow it.",
    "404": "There is no such thing in your projects.",
}
CONFLICTS = {"409": "Somebody changed it first, or the name is taken.", "413": "The request is too large."}
IF_NONE_MATCH = {
    "name": "If-None-Match",
    "in": "header",
    "schema": {"type": "string"},
    "description": "The `ETag` of the answer that you have.",
}


def add_conventions(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    """drf-spectacular calls this on the finished schema."""
    result["components"].setdefault("schemas", {})["Error"] = ERROR
    error = {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}}
    for operations in result["paths"].values():
        for method, operation in operations.items():
            parameters, responses = operation.setdefault("parameters", []), operation["responses"]
            failures = FAILURES | ({} if method == "get" else CONFLICTS)
            if any(parameter["name"] == "If-Match" for parameter in parameters):
                failures["412"] = "It is not as `If-Match` has it."
            if method == "get" and "application/json" in responses.get("200", {}).get("content", ()):
                parameters.append(IF_NONE_MATCH)
                responses["200"]["headers"] = {"ETag": {"schema": {"type": "string"}}}
                responses["304"] = {"description": "The answer is still the one that you have."}
            for status, description in failures.items():
                responses.setdefault(status, {"description": description, **error})
    return result
