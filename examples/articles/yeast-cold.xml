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
<article-id pub-id-type="doi">10.5555/example.0000004</article-id>
<article-categories>
<subj-group subj-group-type="heading"><subject>Research Article</subject></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Mycology</subject><subj-group><subject>Yeast</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Biochemistry</subject><subj-group><subject>Trehalose</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Cell biology</subject><subj-group><subject>Cell membranes</subject></subj-group></subj-group>
<subj-group subj-group-type="Discipline-v3"><subject>Evolutionary biology</subject><subj-group><subject>Experimental evolution</subject></subj-group></subj-group>
</article-categories>
<title-group><article-title>Trehalose protects <italic>Saccharomyces cerevisiae</italic> against repeated freezing</article-title></title-group>
<pub-date pub-type="collection"><month>4</month><year>2024</year></pub-date>
<pub-date pub-type="epub"><day>8</day><month>4</month><year>2024</year></pub-date>
<volume>1</volume>
<issue>4</issue>
<elocation-id>e0000004</elocation-id>
<abstract>
<p>Yeast in frozen dough loses activity with each thaw. We evolved twelve populations of baker's yeast through 60 cycles of freezing and thawing. Survival rose from 4% to 58%. Ten populations had lost the function of <italic>NTH1</italic>, which encodes the enzyme that breaks down trehalose, and stored three times as much of this sugar. Restoring the gene removed most of the tolerance. Trehalose thus protects cells against repeated freezing, at the cost of a slower return to growth.</p>
</abstract>
</article-meta>
</front>
<body>
<sec id="sec001">
<title>Introduction</title>
<p>Freezing kills cells by drawing water out of them and tearing their membranes [<xref ref-type="bibr" rid="ref1">1</xref>]. Bakers know the result well: yeast in frozen dough loses activity with each thaw. Some wild strains survive whole winters on tree bark, so tolerance can clearly evolve.</p>
<p>Several protective molecules have been proposed, including glycerol, proline and the sugar trehalose [<xref ref-type="bibr" rid="ref2">2</xref>]. Their importance is hard to rank, because stress induces all of them at once. Experimental evolution avoids this difficulty by letting selection choose. We evolved baker's yeast under repeated freezing and asked which genes changed.</p>
</sec>
<sec id="sec002">
<title>Results</title>
<sec id="sec003">
<title>Survival rises within sixty cycles</title>
<p>Twelve populations were founded from one clone and passed through 60 cycles of freezing and thawing. Mean survival rose from 4% to 58% (<xref ref-type="fig" rid="g001">Fig 1</xref>). Most of the gain came between cycles 15 and 35. Control populations that were never frozen did not improve.</p>
<fig id="g001" position="float"><label>Fig 1</label><caption><title>Survival of each population after one night at −20 °C.</title></caption><graphic xlink:href="g001.tif"/></fig>
</sec>
<sec id="sec004">
<title>The genetic basis of tolerance</title>
<sec id="sec005">
<title>One gene is hit repeatedly</title>
<p>We sequenced one clone from each population. Ten of the twelve had lost the function of <italic>NTH1</italic>, which encodes the main enzyme that breaks down trehalose. No other gene was mutated more than twice. The mutant clones stored three times as much trehalose as their ancestor, whereas glycerol and proline were unchanged.</p>
</sec>
<sec id="sec006">
<title>Restoring the gene removes tolerance</title>
<p>We put the ancestral allele back into four clones. Their survival fell to 11%, so restoring the gene removed most of the tolerance. Deleting it from the ancestor raised survival to 49%. A dye that enters only damaged cells showed that the mutants kept their membranes intact.</p>
</sec>
</sec>
<sec id="sec007">
<title>Tolerance has a cost</title>
<p>After thawing, the evolved clones took 50 min longer than the ancestor to resume growth. They lost to it in competitions without freezing. The release of CO<sub>2</sub> in fresh dough was 7% lower.</p>
</sec>
</sec>
<sec id="sec008">
<title>Discussion</title>
<p>Selection found the same solution in ten independent populations. This is strong evidence that trehalose, rather than glycerol or proline, limits survival under repeated freezing. The sugar probably replaces water at the membrane surface, as it does during drying [<xref ref-type="bibr" rid="ref3">3</xref>].</p>
<p>The slower return to growth may explain why wild strains keep the enzyme. A strain that switches it off only in the cold might have the best of both. The two populations with an intact gene deserve further study.</p>
</sec>
<sec id="sec009">
<title>Materials and methods</title>
<p>Cultures were grown in rich medium to 2 × 10<sup>8</sup> cells per ml and frozen overnight without additives. Survivors were counted on plates after two days. Trehalose was measured enzymatically in three replicate extracts. Genomes were read to a mean depth of 80.</p>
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
