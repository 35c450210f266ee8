from importlib import import_module

from django.contrib.auth import views as auth
from django.urls import include, path

from corpus.views import accounts, editions, health, projects
from medu.keeping.readiness import readyz
from transcription.api import urls as api
from transcription.views import editions as texts
from transcription.views import finding, history, sheets, team, workbench

FEATURES = [
    import_module(f"{package}.urls")
    for package in ("transcription.sign_list", "study", "imports", "exports", "recognition", "recognition.outlines")
]
api_patterns = [*api.urlpatterns, *(pattern for feature in FEATURES for pattern in feature.api_patterns)]

handler500 = "corpus.middleware.server_error"
urlpatterns = [
    *(pattern for feature in FEATURES for pattern in feature.urlpatterns),
    path("", projects.home, name="home"),
    path("healthz", health.healthz, name="healthz"),
    path("readyz", readyz, name="readyz"),
    path("api/v1/", include((api_patterns, "api"))),
    path("sign-in/", auth.LoginView.as_view(), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="registration/password.html", success_url="/"),
        name="password",
    ),
    path(
        "password/<uidb64>/<token>/",
        auth.PasswordResetConfirmView.as_view(template_name="registration/password.html", success_url="/"),
        name="new_password",
    ),
    path("first-account/<str:secret>/", accounts.create_first_account, name="first_account"),
    path("join/<str:secret>/", accounts.join, name="join"),
    path("sample/", projects.create_sample, name="create_sample"),
    path("projects/<int:pk>/", texts.project, name="project"),
    path("projects/<int:pk>/editions/", editions.create_edition, name="create_edition"),
    path("projects/<int:pk>/members/", projects.members, name="members"),
    path("projects/<int:pk>/witnesses/", projects.witnesses, name="witnesses"),
    path("projects/<int:pk>/tokens/", projects.tokens, name="tokens"),
    path("projects/<int:pk>/go/", finding.go, name="go"),
    path("projects/<int:pk>/texts/", finding.texts, name="texts"),
    path("projects/<int:pk>/signs/", sheets.sign_list, name="signs"),
    path("projects/<int:pk>/signs/<str:code>/", sheets.sheet, name="sheet"),
    path("projects/<int:pk>/queue/", team.my_queue, name="queue"),
    path("projects/<int:pk>/next/", team.take_next, name="take_next"),
    path("projects/<int:pk>/dashboard/", team.dashboard, name="dashboard"),
    path("projects/<int:pk>/history/", history.history, name="history"),
    path("events/<int:pk>/<slug:side>.svg", history.wording_picture, name="wording_picture"),
    path("texts/<int:pk>/", finding.text, name="text"),
    path("members/<int:pk>/password/", projects.reset_password, name="reset_password"),
    path("members/<int:pk>/", projects.change_member, name="change_member"),
    path("witnesses/<int:pk>/", projects.describe_witness, name="describe_witness"),
    path("tokens/<int:pk>/revoke/", projects.revoke_token, name="revoke_token"),
    path("editions/<int:pk>/", texts.edition, name="edition"),
    path("editions/<int:pk>/details/", editions.describe_edition, name="describe_edition"),
    path("editions/<int:pk>/upload/", editions.upload, name="upload"),
    path("jobs/<int:pk>/retry/", editions.retry_job, name="retry_job"),
    path("jobs/<int:pk>/dismiss/", editions.dismiss_job, name="dismiss_job"),
    path("pages/<int:pk>/", workbench.workbench, name="page"),
    path("pages/<int:pk>/tiles/<int:level>/<int:x>/<int:y>.jpg", editions.tile, name="tile"),
    path("pages/<int:pk>/remove/", texts.remove_page, name="remove_page"),
    path("pages/<int:pk>/bring-back/", texts.bring_back_page, name="bring_back_page"),
    path("pages/<int:pk>/thumbnail.jpg", editions.thumbnail, name="thumbnail"),
    path("pages/<int:pk>/crops/<int:x1>,<int:y1>,<int:x2>,<int:y2>.jpg", editions.crop, name="crop"),
]
