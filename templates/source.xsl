<?xml version="1.0" encoding="UTF-8"?>
<!-- Annotated source. A line's depth and edge select the rails that report.css draws beside it. -->
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="source">
    <div class="scroll" tabindex="0">
      <table class="source">
        <thead>
          <tr>
            <th scope="col">line</th>
            <th scope="col"><xsl:value-of select="@figure"/></th>
            <th scope="col">marks</th>
            <th scope="col">nest</th>
            <th scope="col">source</th>
          </tr>
        </thead>
        <tbody><xsl:apply-templates/></tbody>
      </table>
    </div>
  </xsl:template>

  <xsl:template match="line">
    <tr id="L{@number}" class="d{@depth} {@state}">
      <td><xsl:value-of select="@number"/></td>
      <td><xsl:value-of select="@time"/><xsl:apply-templates select="@bar"/></td>
      <td>
        <xsl:if test="@marks"><a><xsl:copy-of select="@href | @title"/><xsl:value-of select="@marks"/></a></xsl:if>
      </td>
      <td/>
      <td><xsl:value-of select="."/></td>
    </tr>
    <xsl:text>&#10;</xsl:text>
  </xsl:template>

  <xsl:template match="aside">
    <tr class="aside d{@depth}">
      <td/><td/><td/><td/>
      <td><xsl:apply-templates/></td>
    </tr>
  </xsl:template>

  <xsl:template match="gap">
    <tr class="gap d{@depth}">
      <td/><td/><td/><td/>
      <td><xsl:value-of select="."/></td>
    </tr>
  </xsl:template>
</xsl:stylesheet>
