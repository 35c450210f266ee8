"""Taking a page out of its edition, and putting it back."""

from corpus.actions import editions
from corpus.actions.people import lock_project
from corpus.errors import Refusal
from corpus.history import Act, action
from corpus.models import Event, Page
from transcription.actions.regions import discard_region, restore_region
from transcription.models import Status


@action
def remove_page(act: Act, page: Page) -> int:
    """For a wrong or a doubled scan. Its file is kept, and its regions are discarded as a person would discard them."""
    editions.set_removed(act, page, is_removed=True)
    for region in page.regions.filter(is_deleted=False).select_related("transcription").order_by("transcription_id"):
        if region.transcription.status != Status.DRAFT:
            raise Refusal(f"Somebody has worked on {region.transcription}. Discard that region first.")
        discard_region(act, region, seen_version=region.transcription.version)
    return page.pk


@action
def bring_back_page(act: Act, page: Page) -> int:
    """With the regions that went when it was removed."""
    removals = Event.objects.filter(subject_type="page", subject_id=page.pk, verb="remove").values_list("action")
    removal = removals.last() or ()
    lock_project(page.project_id)
    editions.set_removed(act, page, is_removed=False)
    gone = Event.objects.filter(action__in=removal, subject_type="region").values("subject_id")
    for region in page.regions.filter(pk__in=gone, is_deleted=True).order_by("transcription_id"):
        restore_region(act, region)
    return page.pk
