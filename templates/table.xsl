<?xml version="1.0" encoding="UTF-8"?>
<!-- Tables. report.js finds those that it may sort and filter by their class. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="table">
    <div class="scroll" tabindex="0">
      <table class="data {@kind}">
        <thead>
          <tr>
            <xsl:for-each select="column">
              <th scope="col" class="{@kind}"><xsl:value-of select="."/></th>
            </xsl:for-each>
          </tr>
        </thead>
        <tbody>
          <xsl:for-each select="row">
            <tr><xsl:apply-templates/></tr>
            <xsl:text>&#10;</xsl:text>
          </xsl:for-each>
        </tbody>
      </table>
    </div>
  </xsl:template>

  <xsl:template match="words | code">
    <td class="{name()}">
      <xsl:apply-templates select="@depth"/>
      <xsl:call-template name="linked-text"/>
    </td>
  </xsl:template>

  <xsl:template match="number">
    <td class="number">
      <xsl:apply-templates select="@value"/>
      <xsl:choose>
        <xsl:when test="text()"><xsl:value-of select="."/></xsl:when>
        <xsl:otherwise>–</xsl:otherwise>
      </xsl:choose>
      <xsl:apply-templates select="@bar"/>
    </td>
  </xsl:template>

  <xsl:template match="@value">
    <xsl:attribute name="data-value"><xsl:value-of select="."/></xsl:attribute>
  </xsl:template>

  <xsl:template match="@depth">
    <svg class="indent" width="{. * 16}" height="1" aria-hidden="true"/>
  </xsl:template>
</xsl:stylesheet>
