<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <display-name>FJM2 admin</display-name>
  <absolute-ordering/>

  <!-- Every request passes through this servlet, so none escapes its checks and headers. -->
  <servlet>
    <servlet-name>admin</servlet-name>
    <servlet-class>io.fjm2.admin.AdminServlet</servlet-class>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping>
    <servlet-name>admin</servlet-name>
    <url-pattern>/*</url-pattern>
  </servlet-mapping>
</web-app>
