import re

from corpus import first_account
from corpus.models import Member, Role, User
from tests.platform.conftest import Person

ACCOUNT = {"username": "newcomer", "password1": "a long password", "password2": "a long password"}


def invitation(lead, project, role=Role.EDITOR):
    screen = lead.client.post(f"/projects/{project.pk}/members/", {"role": role}).content.decode()
    return re.search(r"/join/[\w-]+/", screen)[0]


def test_the_first_account_link_works_once(db, client):
    link = first_account.path()
    assert client.post("/first-account/guess/", ACCOUNT).status_code == 403
    assert client.post(link, ACCOUNT, follow=True).context["user"].username == "newcomer"
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 403
    assert first_account.path() is None


def test_an_invitation_admits_one_person_in_its_role(lead, project, client):
    link = invitation(lead, project)
    client.post(link, ACCOUNT)
    assert Member.objects.get(user__username="newcomer").role == Role.EDITOR
    client.logout()
    assert client.post(link, ACCOUNT | {"username": "second"}).status_code == 403
    assert not User.objects.filter(username="second").exists()


def test_somebody_with_an_account_joins_with_it(lead, project):
    link, colleague = invitation(lead, project, Role.VIEWER), Person("colleague")
    lead.client.post(link)
    colleague.client.post(link)
    assert dict(Member.objects.values_list("user__username", "role")) == {"lead": Role.LEAD, "colleague": Role.VIEWER}


def test_a_deactivated_member_loses_the_project_and_the_last_lead_stays(lead, editor, project):
    for person in (editor, lead):
        lead.client.post(f"/members/{Member.objects.get(user=person.user).pk}/", {"role": Role.EDITOR})
    assert editor.client.get(project.get_absolute_url()).status_code == 404
    assert Member.objects.get(is_active=True).role == Role.LEAD


def test_a_witness_is_described_but_not_renamed_onto_another(reviewer, project, read, text):
    read(spell="CT237", section="a", witness="G2T")
    witness = project.witness_set.get(siglum="G1T")
    reviewer.client.post(f"/witnesses/{witness.pk}/", {"siglum": "G1T", "support": "canoptic-box"})
    assert reviewer.client.post(f"/witnesses/{witness.pk}/", {"siglum": "g2t", "support": "mask"}).status_code == 409
    assert reviewer.get(f"transcriptions/{text['id']}/?text=working")["support"] == "canoptic-box"


def test_guessing_passwords_is_throttled(editor, client):
    def sign_in(password):
        return client.post("/sign-in/", {"username": "editor", "password": password}).status_code

    assert sign_in("a long password") == 302
    assert [sign_in("guess") for _ in range(10)][-1] == sign_in("a long password") == 429
