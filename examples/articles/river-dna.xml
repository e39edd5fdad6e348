<?xml version="1.0" encoding="utf-8"?>
<!-- MADE UP: an example in the markup that PLOS uses. The journal, study and findings are invented. -->
<!DOCTYPE article PUBLIC "-//NLM//DTD Journal Publishing DTD v3.0 20080202//EN" "http://dtd.nlm.nih.gov/publishing/3.0/journalpublishing3.dtd">
<article article-type="research-article" dtd-version="3.0" xml:lang="en" xmlns:xlink="http://www.w3.org/1999/xlink">
<front>
<journal-meta>
<journal-title-group><journal-title>Example Biology (made up)</journal-title></journal-title-group>
<issn pub-type="epub">0000-0019</issn>
</journal-meta>
<article-meta>
<article-id pub-id-type="doi">10.5555/example.0000007</article-id>
<article-categories>
<subj-group subj-group-type="heading"><subject>Research Article</subject></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Genetics</subject><subj-group><subject>Environmental DNA</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Zoology</subject><subj-group><subject>Freshwater fish</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Conservation science</subject><subj-group><subject>Endangered species</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Aquatic environments</subject><subj-group><subject>Rivers</subject></subj-group></subj-group>
</article-categories>
<title-group><article-title>Environmental DNA detects rare river fish that netting misses</article-title></title-group>
<pub-date pub-type="collection"><month>5</month><year>2024</year></pub-date>
<pub-date pub-type="epub"><day>20</day><month>5</month><year>2024</year></pub-date>
<volume>1</volume>
<issue>5</issue>
<elocation-id>e0000007</elocation-id>
<abstract abstract-type="toc">
<p>Two litres of river water reveal more fish than a day with nets.</p>
</abstract>
<abstract>
<p>Surveys of river fish rely on netting, which is slow and misses rare species. We compared netting with environmental DNA at 45 sites on three rivers. Water samples detected 34 species and nets 26, at a third of the cost. DNA revealed an endangered loach at seven sites where it was thought extinct. Because DNA drifted up to 2 km downstream, it located fish less precisely. Water sampling should guide where nets are used.</p>
</abstract>
</article-meta>
</front>
<body>
<sec id="sec001">
<title>Introduction</title>
<p>Freshwater fish are declining faster than most other vertebrates [<xref ref-type="bibr" rid="ref1">1</xref>]. Protecting them requires knowing where they live. Surveys still rely on netting, which is slow, injures some of the catch and misses rare species that hide in mud or under stones.</p>
<p>Fish shed cells into the water, and this environmental DNA can be filtered out and sequenced [<xref ref-type="bibr" rid="ref2">2</xref>]. The method works well in ponds. In rivers the current both dilutes the signal and moves it, so agencies have been reluctant to trust it. We compared the two methods side by side and measured how far the DNA travels.</p>
</sec>
<sec id="sec002">
<title>Materials and methods</title>
<sec id="sec003">
<title>Sampling</title>
<p>We visited 45 sites on three lowland rivers in late summer. At each we filtered two litres of water before anyone entered the channel. A crew of four then netted a reach of 100 m three times. All fish were identified and released.</p>
</sec>
<sec id="sec004">
<title>Laboratory work</title>
<sec id="sec005">
<title>Sequencing</title>
<p>A short mitochondrial marker was amplified in eight replicates, giving about 10<sup>5</sup> reads for each site. We accepted a species if it appeared in at least two replicates. Bottled water was processed alongside the samples to reveal contamination.</p>
</sec>
<sec id="sec006">
<title>Drift experiment</title>
<p>We held a cage of sturgeon, which do not occur in these rivers, in midstream for two days. Water was then sampled at intervals down to 5 km below the cage.</p>
</sec>
</sec>
</sec>
<sec id="sec007">
<title>Results</title>
<p>Water samples detected 34 species and nets detected 26 (<xref ref-type="fig" rid="g001">Fig 1</xref>). Only one netted species was missed by sequencing, a lamprey that the primers match poorly. None of the blanks held fish DNA. Including labour, a water sample cost a third as much as a netting survey.</p>
<fig id="g001" position="float"><label>Fig 1</label><caption><title>Species found by each method at each site.</title></caption><graphic xlink:href="g001.tif"/></fig>
<p>DNA revealed the endangered weather loach at seven sites where it was thought extinct. We returned with traps and caught it at five of them. Sturgeon DNA drifted up to 2 km downstream of the cage. The number of reads was only weakly related to the weight of fish in the nets.</p>
</sec>
<sec id="sec008">
<title>Discussion</title>
<p>Environmental DNA found more species for less money, and its advantage was greatest for the rare fish that matter most to conservation. The trapping shows that most of the surprising detections were real. Similar gains have been reported for amphibians [<xref ref-type="bibr" rid="ref3">3</xref>].</p>
<p>Because of drift, a water sample locates fish less precisely than a net does. It also says nothing about their age or health. The two methods are therefore best used in turn. Water sampling can screen a whole river cheaply, and should guide where nets are used.</p>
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
