// A heat map's tooltip names both items, which JSON alone cannot ask of ECharts.

document.addEventListener("chart:drawn", ({ detail: chart }) => {
  const names = chart.getOption().xAxis[0].data;
  const formatter = ({ seriesName, value: [x, y, value] }) => `${names[y]}\n${names[x]}\n${seriesName}: ${value}`;
  chart.setOption({ tooltip: { formatter } });
});
