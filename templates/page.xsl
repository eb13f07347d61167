<?xml version="1.0" encoding="UTF-8"?>
<!-- The frame of every page. docs/templates.md lists the elements that pa-report hands over.
     Jenkins' default policy forbids inline styles and scripts, so no template may write one. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:include href="blocks.xsl"/>
  <xsl:include href="table.xsl"/>
  <xsl:include href="source.xsl"/>
  <xsl:output method="html" encoding="UTF-8" indent="no" doctype-system="about:legacy-compat"/>

  <xsl:template match="/page">
    <html lang="en">
      <head>
        <meta name="viewport" content="width=device-width, initial-scale=1"/>
        <title>
          <xsl:value-of select="@title"/>
          <xsl:if test="@title != @site"> · <xsl:value-of select="@site"/></xsl:if>
        </title>
        <link rel="icon" href="icon.svg"/>
        <link rel="stylesheet" href="report.css"/>
        <link rel="stylesheet" href="custom.css"/>
        <script src="report.js" defer="defer"/>
      </head>
      <body>
        <a class="skip" href="#main">Skip to the content</a>
        <xsl:call-template name="header"/>
        <main id="main">
          <h1><xsl:value-of select="@title"/></h1>
          <xsl:if test="@subtitle">
            <p class="subtitle"><xsl:value-of select="@subtitle"/></p>
          </xsl:if>
          <xsl:apply-templates select="*[not(self::menu)]"/>
        </main>
        <xsl:call-template name="footer"/>
      </body>
    </html>
  </xsl:template>

  <xsl:template name="header">
    <header>
      <a class="brand" href="index.html"><img src="icon.svg" alt="" width="20" height="20"/>PA Profiling</a>
      <nav aria-label="Pages">
        <xsl:for-each select="/page/menu/link">
          <a href="{@href}">
            <xsl:if test="@href = concat(/page/@name, '.html')">
              <xsl:attribute name="aria-current">page</xsl:attribute>
            </xsl:if>
            <xsl:value-of select="."/>
          </a>
        </xsl:for-each>
      </nav>
    </header>
  </xsl:template>

  <xsl:template name="footer">
    <footer><xsl:value-of select="/page/@site"/> · A dash stands for a figure that was not measured.</footer>
  </xsl:template>
</xsl:stylesheet>
