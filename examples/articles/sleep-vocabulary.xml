<?xml version="1.0" encoding="utf-8"?>
<!-- MADE UP: an example in the markup that PLOS uses. The journal, study and findings are invented. -->
<!DOCTYPE article PUBLIC "-//NLM//DTD Journal Publishing DTD v3.0 20080202//EN" "http://dtd.nlm.nih.gov/publishing/3.0/journalpublishing3.dtd">
<article article-type="research-article" dtd-version="3.0" xml:lang="en" xmlns:xlink="http://www.w3.org/1999/xlink">
<front>
<journal-meta>
<journal-title-group><journal-title>Example Medicine (made up)</journal-title></journal-title-group>
<issn pub-type="epub">0000-0027</issn>
</journal-meta>
<article-meta>
<article-id pub-id-type="doi">10.5555/example.0000006</article-id>
<article-categories>
<subj-group subj-group-type="heading"><subject>Research Article</subject></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Physiology</subject><subj-group><subject>Sleep</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Cognitive science</subject><subj-group><subject>Memory</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Linguistics</subject><subj-group><subject>Vocabulary</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Neuroscience</subject><subj-group><subject>Sleep spindles</subject></subj-group></subj-group>
</article-categories>
<title-group><article-title>A short nap after study improves the recall of new vocabulary</article-title></title-group>
<pub-date pub-type="collection"><month>5</month><year>2024</year></pub-date>
<pub-date pub-type="epub"><day>6</day><month>5</month><year>2024</year></pub-date>
<volume>1</volume>
<issue>5</issue>
<elocation-id>e0000006</elocation-id>
<abstract>
<p>Sleep strengthens new memories, but it is unclear whether a short nap is enough to give a lasting gain. We taught 96 students 80 words of an invented language, after which they napped, rested or studied again. One week later, the nap group recalled 14% more words than the rest group, and as many as the group that studied again. Recall rose with the density of sleep spindles. A short nap can be as useful as extra study.</p>
</abstract>
<abstract abstract-type="summary">
<title>Author summary</title>
<p>Students often give up sleep to revise. In our experiment a forty-minute nap helped them to remember foreign words as much as forty more minutes of work did.</p>
</abstract>
</article-meta>
</front>
<body>
<sec id="sec001">
<title>Introduction</title>
<p>A night of sleep strengthens memories formed during the day [<xref ref-type="bibr" rid="ref1">1</xref>]. The brain seems to replay them during bursts of activity called sleep spindles. Whether a short nap is enough to give a lasting gain is less clear, since most experiments test recall on the same afternoon [<xref ref-type="bibr" rid="ref2">2</xref>].</p>
<p>Those experiments also compare sleep with doing nothing. A student with a spare hour has a better alternative, which is to study again. We compared a nap with both quiet rest and extra study, and tested recall of new vocabulary one week later.</p>
</sec>
<sec id="sec002">
<title>Methods</title>
<sec id="sec003">
<title>Participants and materials</title>
<p>We recruited 96 students who slept regularly and took no sedatives. They learned 80 words of an invented language, each paired with a picture. Invented words ensured that nobody had met them before. Practice continued until a student could name 60% of the pictures.</p>
</sec>
<sec id="sec004">
<title>Design</title>
<sec id="sec005">
<title>Conditions</title>
<p>Students were then assigned by lot to nap, to rest or to study again, each for 40 min. The rest group sat in dim light and was kept awake by an attendant. Everyone returned after one week for a test of which they had not been warned.</p>
</sec>
<sec id="sec006">
<title>Recordings</title>
<p>We recorded brain activity from six scalp electrodes during the naps. Spindles were detected automatically between 12 and 15 Hz. Two students who did not fall asleep were kept in the nap group for the analysis.</p>
</sec>
</sec>
</sec>
<sec id="sec007">
<title>Results</title>
<p>The three groups learned the words equally fast. One week later, the nap group recalled 14% more words than the rest group (<italic>p</italic> &lt; 0.01; <xref ref-type="fig" rid="g001">Fig 1</xref>). It recalled as many as the group that studied again, i.e. 41 words against 40.</p>
<fig id="g001" position="float"><label>Fig 1</label><caption><title>Words recalled after one week in each group.</title></caption><graphic xlink:href="g001.tif"/></fig>
<p>Naps lasted 27 min on average and seldom reached deep sleep. Within the nap group, recall rose with the density of sleep spindles (<italic>R</italic><sup>2</sup> = 0.21). It was unrelated to the length of the nap. Students who habitually napped gained no more than the others.</p>
</sec>
<sec id="sec008">
<title>Discussion</title>
<p>A short nap protected new vocabulary for at least a week, and was as useful as the same time spent on extra study. The link with spindles suggests that sleep acts on memories rather than merely shielding them from distraction [<xref ref-type="bibr" rid="ref3">3</xref>]. That link is a correlation, however, and people with many spindles may simply be good learners.</p>
<p>Our participants were young, and word lists are simpler than grammar or argument. Further work should test real courses over a whole term. For now, a tired student need not feel guilty about lying down.</p>
</sec>
</body>
<back>
<ack><p>This article is made up, and none of its findings is real.</p></ack>
<ref-list>
<title>References</title>
<ref id="ref1"><label>1</label><mixed-citation publication-type="journal"><name><surname>Ashby</surname><given-names>A</given-names></name>. <article-title>A made-up study</article-title>. <source>Example Reviews</source>. <year>2016</year>.</mixed-citation></ref>
<ref id="ref2"><label>2</label><mixed-citation publication-type="journal"><name><surname>Brandt</surname><given-names>A</given-names></name>. <article-title>A made-up study</article-title>. <source>Example Reviews</source>. <year>2017</year>.</mixed-citation></ref>
<ref id="ref3"><label>3</label><mixed-citation publication-type="journal"><name><surname>Marlow</surname><given-names>A</given-names></name>. <article-title>A made-up study</article-title>. <source>Example Reviews</source>. <year>2018</year>.</mixed-citation></ref>
</ref-list>
</back>
</article>
