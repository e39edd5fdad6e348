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
<article-id pub-id-type="doi">10.5555/example.0000002</article-id>
<article-categories>
<subj-group subj-group-type="heading"><subject>Research Article</subject></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Ecology</subject><subj-group><subject>Pollination</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Zoology</subject><subj-group><subject>Wild bees</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Agriculture</subject><subj-group><subject>Apple orchards</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Plant science</subject><subj-group><subject>Hedgerows</subject></subj-group></subj-group>
</article-categories>
<title-group><article-title>Flowering hedgerows raise wild bee visits and fruit set in apple orchards</article-title></title-group>
<pub-date pub-type="collection"><month>3</month><year>2024</year></pub-date>
<pub-date pub-type="epub"><day>4</day><month>3</month><year>2024</year></pub-date>
<volume>1</volume>
<issue>3</issue>
<elocation-id>e0000002</elocation-id>
<abstract abstract-type="toc">
<p>A strip of wild shrubs may be worth more to a grower than a rented hive.</p>
</abstract>
<abstract>
<p>Apple growers rent honey bee hives although wild bees pollinate blossom well. We compared 24 orchards with and without flowering hedgerows over three springs. Orchards with hedgerows received 62% more wild bee visits, and their fruit set was 9 percentage points higher. The benefit faded beyond 80 m from the hedge. Planting hedgerows at short intervals could reduce the dependence of growers on rented hives.</p>
</abstract>
</article-meta>
</front>
<body>
<sec id="sec001">
<title>Introduction</title>
<p>Apple trees set fruit only when insects carry pollen between varieties [<xref ref-type="bibr" rid="ref1">1</xref>]. Most growers rent honey bee hives for the blossom season, although wild bees deposit more pollen on each visit [<xref ref-type="bibr" rid="ref2">2</xref>]. The price of a hive has doubled in a decade, and cold springs keep honey bees indoors on the days when they are needed most.</p>
<p>Wild bees need nest sites and food before and after the three weeks of blossom. A modern orchard offers neither. Marlow et al. [<xref ref-type="bibr" rid="ref3">3</xref>] proposed that flowering hedgerows could fill this gap, but they did not measure the crop. We asked whether hedgerows raise wild bee visits and fruit set, and how far into an orchard any benefit reaches.</p>
</sec>
<sec id="sec002">
<title>Materials and methods</title>
<sec id="sec003">
<title>Study sites</title>
<p>We chose 24 commercial orchards in one river valley, each at least 2 km from the next. Twelve were bordered by a hedgerow of blackthorn, willow and hawthorn, and twelve by a wire fence. All grew the same two varieties and kept their usual number of hives.</p>
</sec>
<sec id="sec004">
<title>Field measurements</title>
<sec id="sec005">
<title>Bee counts</title>
<p>Observers watched marked branches for ten minutes at 10, 40, 80 and 160 m from the boundary. Counts were repeated on four dry days in each of three springs. Specimens of <italic>Andrena</italic> and <italic>Osmia</italic> that could not be named in flight were netted and identified later.</p>
</sec>
<sec id="sec006">
<title>Fruit set</title>
<p>We counted the flowers on each marked branch in April and the young fruit in June. Fruit set is the second count as a percentage of the first. Mixed models with a random effect of orchard were fitted to both outcomes.</p>
</sec>
</sec>
</sec>
<sec id="sec007">
<title>Results</title>
<p>We recorded 8,412 visits by 41 species of wild bee. Orchards with hedgerows received 62% more wild bee visits than orchards with fences (<italic>p</italic> = 0.003; <xref ref-type="fig" rid="g001">Fig 1</xref>). Visits by honey bees did not differ between the two groups.</p>
<fig id="g001" position="float"><label>Fig 1</label><caption><title>Wild bee visits by distance from the boundary.</title></caption><graphic xlink:href="g001.tif"/></fig>
<p>Fruit set averaged 31% beside hedgerows and 22% beside fences, a difference of 9 percentage points. The difference was largest in the coldest spring. Both visits and fruit set declined with distance, and the benefit faded beyond 80 m from the hedge. Fruit weight and sugar content were unaffected.</p>
</sec>
<sec id="sec008">
<title>Discussion</title>
<p>Flowering hedgerows brought more wild bees into the orchards, and more fruit followed. The short reach of the effect agrees with the small foraging range of solitary bees [<xref ref-type="bibr" rid="ref2">2</xref>]. A single hedge around a large block will therefore leave its centre poorly served.</p>
<p>Our orchards were not assigned their boundaries at random, and growers who keep hedges may also spray less. Records of pesticide use showed no such pattern, but they were incomplete for five farms. A planting trial would settle the matter. Meanwhile, hedgerows planted at intervals of about 160 m could reduce the dependence of growers on rented hives.</p>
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
