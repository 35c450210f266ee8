import django.db.models.deletion
import django.utils.timezone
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
            name='Feed',
            fields=[
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, primary_key=True, related_name='+', serialize=False, to='corpus.project')),
                ('last', models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name='Evidence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('regions', models.JSONField()),
                ('glyphs', models.JSONField()),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Transcription',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attestation', models.CharField(choices=[('present', 'Present'), ('omitted', 'Omitted'), ('lost', 'Lost'), ('elsewhere', 'Given elsewhere')], default='present', max_length=10)),
                ('mdc', models.TextField(blank=True)),
                ('signs', models.TextField(blank=True, help_text='The codes in reading order, joined by hyphens.')),
                ('transliteration', models.TextField(blank=True)),
                ('translation', models.TextField(blank=True)),
                ('structure', models.JSONField(blank=True, default=list, help_text="The MdC tree, with glyphs' ids as its leaves.")),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('in_review', 'In review'), ('submitted', 'Submitted'), ('verified', 'Verified')], default='draft', max_length=10)),
                ('version', models.PositiveIntegerField(default=1, help_text="Raised by each write of a person's.")),
                ('machine_version', models.PositiveIntegerField(default=0, help_text='Raised when the machine rewords the text.')),
                ('is_deleted', models.BooleanField(default=False)),
                ('status_since', models.DateTimeField(default=django.utils.timezone.now)),
                ('copy', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='transcriptions', to='corpus.copy')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('section', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='transcriptions', to='corpus.section')),
                ('submitted_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'indexes': [models.Index(fields=['project', 'status_since'], name='texts_by_age')],
                'constraints': [models.UniqueConstraint(condition=models.Q(('is_deleted', False)), fields=('section', 'copy'), name='one_text_per_cell'), models.CheckConstraint(condition=models.Q(('status__in', ['draft', 'in_review', 'submitted', 'verified'])), name='transcription_status'), models.CheckConstraint(condition=models.Q(('attestation__in', ['present', 'omitted', 'lost', 'elsewhere'])), name='transcription_attestation'), models.CheckConstraint(condition=models.Q(('status', 'submitted'), ('submitted_by__isnull', True), _negated=True), name='submitted_by_someone')],
            },
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attestation', models.CharField(choices=[('present', 'Present'), ('omitted', 'Omitted'), ('lost', 'Lost'), ('elsewhere', 'Given elsewhere')], default='present', max_length=10)),
                ('mdc', models.TextField(blank=True)),
                ('signs', models.TextField(blank=True, help_text='The codes in reading order, joined by hyphens.')),
                ('transliteration', models.TextField(blank=True)),
                ('translation', models.TextField(blank=True)),
                ('number', models.PositiveIntegerField()),
                ('unicode', models.TextField(blank=True)),
                ('verified_at', models.DateTimeField()),
                ('evidence', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='transcription.evidence')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('verified_by', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('transcription', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='revisions', to='transcription.transcription')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('transcription', 'number'), name='one_revision')],
            },
        ),
        migrations.CreateModel(
            name='Region',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('order', models.PositiveIntegerField(default=0, help_text='Within its transcription.')),
                ('x1', models.PositiveIntegerField()),
                ('y1', models.PositiveIntegerField()),
                ('x2', models.PositiveIntegerField()),
                ('y2', models.PositiveIntegerField()),
                ('layout', models.CharField(blank=True, choices=[('column', 'column'), ('line', 'line')], max_length=6)),
                ('faces', models.CharField(blank=True, choices=[('left', 'left'), ('right', 'right')], max_length=5)),
                ('retrograde', models.BooleanField(default=False, help_text='The text runs the way that its signs face.')),
                ('is_deleted', models.BooleanField(default=False)),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='regions', to='corpus.page')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('transcription', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='regions', to='transcription.transcription')),
            ],
            options={
                'ordering': ('order', 'id'),
                'constraints': [models.CheckConstraint(condition=models.Q(('x2__gt', models.F('x1')), ('y2__gt', models.F('y1'))), name='region_has_area')],
            },
        ),
        migrations.CreateModel(
            name='Glyph',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('box', models.JSONField(blank=True, help_text="x1, y1, x2, y2 on its region's page; none if typed.", null=True)),
                ('outline', models.JSONField(blank=True, help_text="The sign's shape: polygons of [x, y] on the page.", null=True)),
                ('kind', models.CharField(choices=[('sign', 'sign'), ('name', 'name'), ('lacuna', 'lacuna'), ('line_number', 'line_number'), ('note', 'note')], max_length=12)),
                ('code', models.TextField(blank=True, help_text="A sign's code, or the words of a note or line number.")),
                ('marks', models.JSONField(blank=True, default=list)),
                ('modifiers', models.JSONField(blank=True, default=list)),
                ('version', models.PositiveIntegerField(default=1)),
                ('is_deleted', models.BooleanField(default=False)),
                ('prediction', models.JSONField(blank=True, null=True)),
                ('first_prediction', models.JSONField(blank=True, null=True)),
                ('typicality', models.FloatField(blank=True, help_text="The prediction's, to sort by.", null=True)),
                ('is_rejected', models.BooleanField(default=False, help_text='Picked out as wrong, and not yet put right.')),
                ('footnote', models.JSONField(blank=True, help_text="For a footnote mark: the footnote's box and text.", null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('reviewed_by', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('region', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='glyphs', to='transcription.region')),
                ('transcription', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='glyphs', to='transcription.transcription')),
            ],
            options={
                'indexes': [models.Index(condition=models.Q(('is_deleted', False), ('is_rejected', False), ('kind', 'sign'), ('reviewed_by__isnull', True)), fields=['project', 'code', 'typicality'], name='unreviewed_signs'), models.Index(condition=models.Q(('is_deleted', False), ('is_rejected', False), ('kind', 'sign'), ('reviewed_by__isnull', True), ('box__isnull', False)), fields=['project', 'code', 'transcription', 'kind', 'reviewed_by', 'is_rejected', 'is_deleted', 'box'], name='waiting_signs'), models.Index(condition=models.Q(('is_deleted', False), ('kind', 'sign'), ('reviewed_by__isnull', False)), fields=['project', 'code', 'id'], name='reviewed_signs'), models.Index(condition=models.Q(('box__isnull', False), ('is_deleted', False), ('kind', 'sign')), fields=['project', 'code', 'transcription', 'kind'], name='pictured_signs'), models.Index(condition=models.Q(('is_deleted', False), ('kind', 'line_number')), fields=['project', 'code'], name='line_numbers')],
                'constraints': [models.CheckConstraint(condition=models.Q(('kind__in', ['sign', 'name', 'lacuna', 'line_number', 'note'])), name='glyph_kind'), models.CheckConstraint(condition=models.Q(('code', ''), ('kind', 'sign'), _negated=True), name='sign_has_code'), models.CheckConstraint(condition=models.Q(('box__isnull', True), ('region__isnull', False), _connector='OR'), name='box_is_in_region')],
            },
        ),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('is_resolved', models.BooleanField(default=False)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('parent', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='replies', to='transcription.comment')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('glyph', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='comments', to='transcription.glyph')),
                ('transcription', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='comments', to='transcription.transcription')),
            ],
            options={
                'ordering': ('id',),
            },
        ),
        migrations.CreateModel(
            name='Change',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveBigIntegerField(help_text='From 1, with no gaps.')),
                ('kind', models.CharField(choices=[('verified', 'The text was verified, for the first time or again.'), ('withdrawn', 'The row is gone.'), ('rekeyed', 'Its spell, section, witness or copy changed.'), ('amended', 'Another column changed, such as its translation or its support.')], max_length=10)),
                ('at', models.DateTimeField()),
                ('row', models.JSONField(blank=True, help_text='As the change left it.', null=True)),
                ('old_keys', models.JSONField(blank=True, help_text='The keys that clients had the row under.', null=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('transcription', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='transcription.transcription')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'number'), name='one_change'), models.CheckConstraint(condition=models.Q(('kind__in', ['verified', 'withdrawn', 'rekeyed', 'amended'])), name='change_kind')],
            },
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('page', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='assignment', to='corpus.page')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('spell', models.OneToOneField(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='assignment', to='corpus.spell')),
                ('user', models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.PROTECT, related_name='assignments', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.CheckConstraint(condition=models.Q(('page__isnull', True), ('spell__isnull', True), _connector='XOR'), name='page_or_spell')],
            },
        ),
        migrations.CreateModel(
            name='Presence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('transcription_id', models.BigIntegerField(blank=True, null=True)),
                ('seen_at', models.DateTimeField()),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='presences', to='corpus.page')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='%(class)s_set', to='corpus.project')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('project', 'user'), name='one_place_at_a_time')],
            },
        ),
        migrations.AddField(
            model_name='transcription',
            name='published',
            field=models.OneToOneField(blank=True, help_text='The revision that clients get.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='transcription.revision'),
        ),
        migrations.AddConstraint(
            model_name='transcription',
            constraint=models.CheckConstraint(condition=models.Q(('published__isnull', True), ('status', 'verified'), _negated=True), name='verified_is_published'),
        ),
        migrations.AddConstraint(
            model_name='transcription',
            constraint=models.CheckConstraint(condition=models.Q(('published__isnull', True), models.Q(('copy__isnull', False), ('is_deleted', False), ('section__isnull', False)), _connector='OR'), name='published_is_cited'),
        ),
    ]
