from corpus.models.catalogue import Copy, Section, Spell, Witness
from corpus.models.editions import Edition, Page, Upload
from corpus.models.history import Action, Event
from corpus.models.jobs import Job
from corpus.models.people import ApiToken, Invitation, Member, Project, Role, Script, User
from corpus.models.signs import Sign

__all__ = [
    "Action", "ApiToken", "Copy", "Edition", "Event", "Invitation", "Job", "Member", "Page", "Project", "Role",
    "Script", "Section", "Sign", "Spell", "Upload", "User", "Witness",
]  # fmt: skip
