from django.urls import path

from annotations.views import reference

pages = [path("api/", reference.api_docs, name="api-docs")]

api = [path("schema/", reference.schema, name="schema")]
