import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('corpus', '__first__'),
    ]

    operations = [
        migrations.CreateModel(
            name='Canvas',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('address', models.TextField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='corpus.upload')),
            ],
            options={
                'verbose_name_plural': 'canvases',
            },
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(help_text="The importer's name.", max_length=40)),
                ('files', models.JSONField(blank=True, default=list, help_text='Their names.')),
                ('options', models.JSONField(blank=True, default=dict)),
                ('key', models.UUIDField(default=uuid.uuid4, help_text='Names the folder that holds the files meanwhile.', unique=True)),
                ('state', models.CharField(choices=[('checking', 'Being checked'), ('previewed', 'Ready to import'), ('refused', 'Not imported'), ('importing', 'Being imported'), ('done', 'Imported'), ('discarded', 'Discarded')], default='checking', max_length=10)),
                ('overwrite', models.BooleanField(default=False, help_text='Replace the work that the preview listed as differing.')),
                ('report', models.JSONField(blank=True, null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(blank=True, help_text='Its latest.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='corpus.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('state__in', ['checking', 'previewed', 'refused', 'importing', 'done', 'discarded'])), name='import_state')],
            },
        ),
    ]
