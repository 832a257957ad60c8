"""Settings of the OpenAPI schema."""

_DESCRIPTION = """\
Send `Authorization: Bearer TOKEN`. A manager makes tokens on the account page or with
`evalplatform token NAME`; a rater's token comes with the rater's link.

Lists are `{"next": URL or null, "results": [...]}`. What a POST makes has an `id` and a `url`; while its
`state` is `working`, poll that `url`. Offsets count code points, end exclusive.
"""

SPECTACULAR_SETTINGS = {
    "TITLE": "evalplatform API",
    "DESCRIPTION": _DESCRIPTION,
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    # The session serves our own pages. Programs use tokens.
    "AUTHENTICATION_WHITELIST": ["annotations.api.auth.BearerAuthentication"],
    # Without the usual hook that names choices: many fields called `state` would fight for one name.
    "POSTPROCESSING_HOOKS": ["annotations.api.schema.describe_tags"],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}
