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
<article-id pub-id-type="doi">10.5555/example.0000003</article-id>
<article-categories>
<subj-group subj-group-type="heading"><subject>Research Article</subject></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Infectious diseases</subject><subj-group><subject>Tuberculosis</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Health care</subject><subj-group><subject>Treatment adherence</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Clinical trials</subject><subj-group><subject>Randomised trials</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Communications</subject><subj-group><subject>Text messages</subject></subj-group></subj-group>
</article-categories>
<title-group><article-title>Text message reminders and completion of tuberculosis treatment: A randomised trial</article-title></title-group>
<pub-date pub-type="collection"><month>3</month><year>2024</year></pub-date>
<pub-date pub-type="epub"><day>18</day><month>3</month><year>2024</year></pub-date>
<volume>1</volume>
<issue>3</issue>
<elocation-id>e0000003</elocation-id>
<abstract>
<sec id="abs001">
<title>Background</title>
<p>Many patients stop tuberculosis treatment before the six-month course ends. We tested whether two-way text message reminders improve completion.</p>
</sec>
<sec id="abs002">
<title>Methods and findings</title>
<p>We randomly assigned 640 adults at eight clinics to weekly messages or usual care. Treatment was completed by 86% of the message group and 77% of the usual care group. The gain was greatest among patients who lived far from a clinic.</p>
</sec>
<sec id="abs003">
<title>Conclusions</title>
<p>Weekly messages that invite a reply are a cheap way to help patients complete treatment.</p>
</sec>
</abstract>
<abstract abstract-type="summary">
<title>Author summary</title>
<p>Tuberculosis can be cured, but only with six months of pills. We sent some patients a weekly text asking how they were. More of them finished their treatment.</p>
</abstract>
</article-meta>
</front>
<body>
<sec id="sec001">
<title>Introduction</title>
<p>Tuberculosis is curable with a six-month course of four drugs. Yet many patients stop treatment early, usually once their cough has gone [<xref ref-type="bibr" rid="ref1">1</xref>]. Interrupted treatment leads to relapse and breeds resistant strains. Watching each dose being swallowed prevents this, but it takes more staff than rural clinics have.</p>
<p>Most patients now own a mobile phone. Trials of one-way reminders have been disappointing, perhaps because people soon ignore them [<xref ref-type="bibr" rid="ref2">2</xref>,<xref ref-type="bibr" rid="ref3">3</xref>]. We tested whether two-way text messages, which ask for a reply, improve the completion of treatment.</p>
</sec>
<sec id="sec002">
<title>Methods</title>
<sec id="sec003">
<title>Participants</title>
<p>We recruited at eight district clinics over fourteen months. Patients could take part if they met three conditions:</p>
<list list-type="bullet">
<list-item><p>they were at least 18 years old;</p></list-item>
<list-item><p>they were starting treatment for drug-sensitive disease;</p></list-item>
<list-item><p>they had daily use of a phone.</p></list-item>
</list>
</sec>
<sec id="sec004">
<title>Procedures</title>
<sec id="sec005">
<title>Allocation</title>
<p>A computer randomly assigned 640 adults to weekly messages or usual care, in blocks of eight within each clinic. The clerks who recorded outcomes did not know the allocation.</p>
</sec>
<sec id="sec006">
<title>Messages</title>
<p>Each Monday the message group received a short greeting that did not name the disease. A nurse telephoned anyone who reported a problem or did not answer within two days. Both groups collected their drugs monthly.</p>
</sec>
</sec>
</sec>
<sec id="sec007">
<title>Results</title>
<p>The groups were alike in age, sex and distance from the clinic. Treatment was completed by 275 of 320 patients (86%) in the message group and by 246 of 320 (77%) in the usual care group. The risk ratio was 1.12 (95% CI 1.04 to 1.20; <xref ref-type="fig" rid="g001">Fig 1</xref>).</p>
<fig id="g001" position="float"><label>Fig 1</label><caption><title>Patients still in treatment, by month.</title></caption><graphic xlink:href="g001.tif"/></fig>
<p>The gain was greatest among patients who lived more than 10 km from a clinic. Nurses made a median of three calls to each patient, most often about nausea or the cost of travel. Eleven patients died, five of them in the message group. The service cost about four euros for each patient.</p>
</sec>
<sec id="sec008">
<title>Discussion</title>
<p>Weekly messages that invited a reply helped nine more patients in every hundred to complete treatment. Interviews suggested that the call from a nurse mattered more than the reminder itself. Patients said that they felt noticed.</p>
<p>The trial excluded people without a phone, who may be the most likely to drop out. We also did not follow patients long enough to count relapses. Even so, two-way messages are cheap and need little training, and clinics could adopt them with their present staff.</p>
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
