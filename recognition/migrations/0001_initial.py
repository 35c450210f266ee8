import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('corpus', '0001_initial'),
        ('corpus', '__first__'),
        ('transcription', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='EmbeddedPage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('version', models.CharField(blank=True, max_length=12)),
                ('digest', models.CharField(blank=True, help_text='Of the file, which is named by it.', max_length=16)),
                ('ranked_to', models.PositiveBigIntegerField(blank=True, help_text='A serial; none once it is edited.', null=True)),
                ('turn', models.PositiveBigIntegerField(default=0, help_text='Raised by each change, so that older work is dropped.')),
                ('page', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.page')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='TrainedModel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=120)),
                ('source', models.CharField(choices=[('facsimile', 'A facsimile in print'), ('photo', 'Photographs of carved signs')], max_length=10)),
                ('key', models.UUIDField(default=uuid.uuid4, unique=True)),
                ('version', models.CharField(blank=True, max_length=12)),
                ('comparison', models.JSONField(blank=True, help_text='With the model that it came from.', null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('created_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='corpus.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
            ],
            options={
                'ordering': ('-id',),
            },
        ),
        migrations.CreateModel(
            name='Exemplar',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('code', models.TextField()),
                ('version', models.CharField(help_text='Of the model that made the embedding.', max_length=12)),
                ('embedding', models.BinaryField()),
                ('plausibility', models.FloatField()),
                ('is_correction', models.BooleanField()),
                ('is_withdrawn', models.BooleanField(default=False)),
                ('serial', models.PositiveBigIntegerField(help_text='Of its adding or withdrawal.')),
                ('edition', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.edition')),
                ('glyph', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='transcription.glyph')),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='corpus.page')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
            ],
            options={
                'indexes': [models.Index(fields=['project', 'serial'], name='changed_exemplars'), models.Index(condition=models.Q(('is_withdrawn', False)), fields=['edition', 'code'], name='exemplars_of_hand')],
            },
        ),
        migrations.CreateModel(
            name='Finding',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=20)),
                ('key', models.CharField(max_length=64)),
                ('arguments', models.JSONField(default=dict)),
                ('picture', models.BinaryField(blank=True, null=True)),
                ('stamp', models.UUIDField(blank=True, help_text="The project's Learning's, when it was asked.", null=True)),
                ('answer', models.JSONField(blank=True, null=True)),
                ('error', models.TextField(blank=True, help_text='Why the question has no answer.')),
                ('answered_at', models.DateTimeField(blank=True, null=True)),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='corpus.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'kind', 'key'), name='one_finding')],
            },
        ),
        migrations.CreateModel(
            name='Learning',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('serial', models.PositiveBigIntegerField(default=0)),
                ('stamp', models.UUIDField(default=uuid.uuid4, help_text='Renewed whenever review or reading changes anything.')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project',), name='one_learning')],
            },
        ),
        migrations.CreateModel(
            name='ModelChoice',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(choices=[('facsimile', 'A facsimile in print'), ('photo', 'Photographs of carved signs')], max_length=10)),
                ('address', models.CharField(blank=True, max_length=255)),
                ('previous', models.CharField(blank=True, max_length=255, null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'source'), name='one_model_for_a_source')],
            },
        ),
    ]
