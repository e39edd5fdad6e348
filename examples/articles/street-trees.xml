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
<article-id pub-id-type="doi">10.5555/example.0000005</article-id>
<article-categories>
<subj-group subj-group-type="heading"><subject>Research Article</subject></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Urban ecology</subject><subj-group><subject>Street trees</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Meteorology</subject><subj-group><subject>Air temperature</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Climatology</subject><subj-group><subject>Heat waves</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Human geography</subject><subj-group><subject>Cities</subject></subj-group></subj-group>
</article-categories>
<title-group><article-title>Street trees cool city pavements by day but not by night</article-title></title-group>
<pub-date pub-type="collection"><month>4</month><year>2024</year></pub-date>
<pub-date pub-type="epub"><day>22</day><month>4</month><year>2024</year></pub-date>
<volume>1</volume>
<issue>4</issue>
<elocation-id>e0000005</elocation-id>
<abstract>
<p>Cities plant trees to ease heat waves, but few studies measure their effect through the night. We logged air temperature on 90 streets for two summers. Each additional 10% of canopy cover lowered the afternoon temperature by 0.4 °C. At night, dense canopy in narrow streets trapped heat and left them 0.3 °C warmer. Cooling weakened by half during drought. Trees should be watered in dry spells and spaced to leave gaps in narrow streets.</p>
</abstract>
</article-meta>
</front>
<body>
<sec id="sec001">
<title>Introduction</title>
<p>Heat waves kill more city dwellers than any other kind of weather [<xref ref-type="bibr" rid="ref1">1</xref>]. Stone and asphalt store the sun's energy and release it slowly, so streets stay hot long after the countryside has cooled. Many cities now plant trees to ease the heat.</p>
<p>The evidence for this policy comes mostly from satellites, which see the tops of trees at about noon [<xref ref-type="bibr" rid="ref2">2</xref>]. People live under the canopy, and it is hot nights that harm them most. Few studies have measured air temperature at head height through the night. We did so across a wide range of canopy cover and street widths.</p>
</sec>
<sec id="sec002">
<title>Materials and methods</title>
<sec id="sec003">
<title>Sensors</title>
<p>We fixed shielded thermometers to lamp posts on 90 streets, 2.5 m above the pavement. They logged air temperature every ten minutes for two summers. Six were stolen and replaced. A station at the airport served as the reference.</p>
</sec>
<sec id="sec004">
<title>Street form</title>
<sec id="sec005">
<title>Canopy cover</title>
<p>Canopy cover within 25 m of each sensor was taken from an aerial laser survey. It ranged from nothing to 71%. Lime and plane made up most of the trees.</p>
</sec>
<sec id="sec006">
<title>Width</title>
<p>We called a street narrow if its buildings were taller than the distance between them. By this rule 38 streets were narrow. Traffic counts came from the city's own records.</p>
</sec>
</sec>
</sec>
<sec id="sec007">
<title>Results</title>
<p>Each additional 10% of canopy cover lowered the afternoon temperature by 0.4 °C (<xref ref-type="fig" rid="g001">Fig 1</xref>). The shadiest streets were nearly 3 °C cooler than bare ones at 4 p.m. on clear days. The species of tree made no difference.</p>
<fig id="g001" position="float"><label>Fig 1</label><caption><title>Temperature difference from the airport through the day.</title></caption><graphic xlink:href="g001.tif"/></fig>
<p>The pattern changed after sunset. In wide streets, canopy had no effect on the night minimum. In narrow streets, dense canopy trapped heat and left the air 0.3 °C warmer than in bare streets. The warming disappeared when the wind exceeded 3 m s<sup>−1</sup>.</p>
<p>The second summer included five weeks without rain. Afternoon cooling weakened by half during this drought and recovered within days of the first storm. Trees in irrigated beds kept their full effect.</p>
</sec>
<sec id="sec008">
<title>Discussion</title>
<p>Street trees are a strong remedy for afternoon heat, but not for hot nights. Leaves that block the sun also block the sky, to which a street loses its warmth after dark [<xref ref-type="bibr" rid="ref3">3</xref>]. The loss of cooling in drought shows that evaporation matters about as much as shade.</p>
<p>We studied one temperate city, and we did not measure radiant heat, which shade reduces far more than air temperature. The daytime benefit to a pedestrian is thus larger than our figures suggest. Planners should water trees in dry spells, and space them to leave gaps of open sky in narrow streets.</p>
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
