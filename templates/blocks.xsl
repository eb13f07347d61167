<?xml version="1.0" encoding="UTF-8"?>
<!-- Sections, prose, headline figures, findings and charts. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="section">
    <section id="{@id}">
      <h2><xsl:value-of select="@title"/></h2>
      <xsl:apply-templates/>
    </section>
  </xsl:template>

  <xsl:template match="paragraph">
    <p><xsl:value-of select="."/></p>
  </xsl:template>

  <xsl:template match="warning">
    <p class="warning"><xsl:value-of select="."/></p>
  </xsl:template>

  <xsl:template match="link">
    <a class="more" href="{@href}"><xsl:value-of select="."/></a>
  </xsl:template>

  <xsl:template match="fold">
    <details>
      <xsl:copy-of select="@open"/>
      <summary><xsl:value-of select="@summary"/></summary>
      <xsl:apply-templates/>
    </details>
  </xsl:template>

  <xsl:template match="tiles">
    <dl class="tiles">
      <xsl:for-each select="tile">
        <div>
          <dt><xsl:value-of select="@name"/></dt>
          <dd class="value"><xsl:value-of select="."/></dd>
          <dd><xsl:value-of select="@detail"/></dd>
        </div>
      </xsl:for-each>
    </dl>
  </xsl:template>

  <xsl:template match="facts">
    <dl class="facts">
      <xsl:for-each select="fact">
        <xsl:if test="@name"><dt><xsl:value-of select="@name"/></dt></xsl:if>
        <dd><xsl:call-template name="linked-text"/></dd>
      </xsl:for-each>
    </dl>
  </xsl:template>

  <!-- In advice, backquotes set flags and directives apart. -->
  <xsl:template match="finding//fact/text()" name="advice">
    <xsl:param name="text" select="."/>
    <xsl:variable name="rest" select="substring-after($text, '`')"/>
    <xsl:choose>
      <xsl:when test="contains($rest, '`')">
        <xsl:value-of select="substring-before($text, '`')"/>
        <code><xsl:value-of select="substring-before($rest, '`')"/></code>
        <xsl:call-template name="advice">
          <xsl:with-param name="text" select="substring-after($rest, '`')"/>
        </xsl:call-template>
      </xsl:when>
      <xsl:otherwise><xsl:value-of select="$text"/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template match="finding">
    <article class="finding">
      <p class="stake"><b><xsl:value-of select="@stake"/></b><xsl:value-of select="@share"/></p>
      <div>
        <h3>
          <xsl:value-of select="@title"/>
          <xsl:text> </xsl:text>
          <xsl:if test="@place"><a><xsl:copy-of select="@href"/><xsl:value-of select="@place"/></a></xsl:if>
        </h3>
        <xsl:apply-templates/>
      </div>
    </article>
  </xsl:template>

  <xsl:template match="quote">
    <pre class="quote"><a><xsl:copy-of select="@href"/><xsl:value-of select="@place"/></a><xsl:value-of select="."/></pre>
  </xsl:template>

  <!-- The areas repeat links that a table nearby has too, so the keyboard and screen readers skip them. -->
  <xsl:template match="chart">
    <div class="scroll" tabindex="0">
      <div class="chart">
        <picture>
          <!-- The serializer knows HTML 4 only, and would give this element an end tag. -->
          <xsl:value-of disable-output-escaping="yes" select="concat('&lt;source srcset=&quot;', @dark,
              '&quot; media=&quot;screen and (prefers-color-scheme: dark)&quot;&gt;')"/>
          <img src="{@light}" alt="{@description}" width="{@width}" height="{@height}"/>
        </picture>
        <svg viewBox="0 0 {@width} {@height}" aria-hidden="true">
          <xsl:for-each select="area">
            <a tabindex="-1">
              <xsl:copy-of select="@href"/>
              <rect x="{@x}" y="{@y}" width="{@width}" height="{@height}"><title><xsl:value-of select="."/></title></rect>
            </a>
          </xsl:for-each>
        </svg>
      </div>
    </div>
  </xsl:template>

  <xsl:template name="linked-text">
    <xsl:choose>
      <xsl:when test="@href"><a href="{@href}"><xsl:value-of select="."/></a></xsl:when>
      <xsl:otherwise><xsl:apply-templates/></xsl:otherwise>
    </xsl:choose>
  </xsl:template>

  <xsl:template match="@bar">
    <svg class="bar" aria-hidden="true"><rect width="{.}%" height="100%"/></svg>
  </xsl:template>
</xsl:stylesheet>
