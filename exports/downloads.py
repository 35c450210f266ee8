"""A file on its way out, to a browser, a client or a disk."""

from dataclasses import dataclass
from itertools import chain

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header, quote_etag

from corpus.errors import Refusal
from exports import releases, vault
from exports.errors import NotReady
from exports.formats import FORMATS
from exports.models import Release, ReleaseFile
from exports.pacing import paced
from exports.source import Source
from exports.streams import Pieces, read_out


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    pieces: Pieces
    kept: ReleaseFile | None = None

    def response(self, request: HttpRequest) -> HttpResponseBase:
        headers = {"Content-Disposition": content_disposition_header(True, self.name)}
        if self.kept:
            headers |= {"ETag": quote_etag(self.kept.sha256), "Content-Length": str(self.kept.size)}
        media_type = self.media_type + "; charset=utf-8" * self.media_type.startswith("text/")
        response = StreamingHttpResponse(paced(self.pieces), media_type, headers=headers)
        return get_conditional_response(request, headers.get("ETag"), response=response) or response  # type: ignore[arg-type]


def fresh(source: Source, key: str) -> Download:
    """The first piece is made at once, so that a refusal comes before anything has been sent."""
    if key not in FORMATS:
        raise Http404
    format = FORMATS[key]
    pieces = format.write(source)
    return Download(releases.file_name(source.title, format), format.media_type, chain([next(pieces)], pieces))


def released(release: Release, key: str) -> Download:
    file = next((file for file in releases.files_of(release) if file.key == key), None)
    if file is None:
        if key in FORMATS and FORMATS[key].is_released:
            raise Refusal(f"Release “{release}” was made before Medu had this format.")
        return fresh(releases.source_of(release), key)
    if kept := file.kept:
        return Download(kept.name, kept.media_type, read_out(vault.opened(str(kept.gzipped))), kept)
    if file.state is releases.State.FAILED:
        raise Refusal(f"This file of release “{release}” could not be written. {file.error}")
    raise NotReady(f"This file of release “{release}” is still being written. Try again in a moment.")
